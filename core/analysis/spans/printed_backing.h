#pragma once

// What a program's output says about which of its clock reads are pairs.

#include <bitset>

#include "core/analysis/numbers/output_numbers.h"
#include "core/analysis/spans/candidates.h"
#include "core/analysis/spans/draft.h"

namespace truelap::spans {

/// One thread's reads of one clock, and the ways in which they might pair.
struct Reader {
  ReadSequence sequence;
  std::vector<Candidate> candidates;
};

/// Sets the `backing` of each candidate whose differences were printed. The draft's stopwatches take
/// part too, so that a number of theirs backs no pair of clock reads.
void back_by_output(const work::RunIndex& index, const numbers::OutputNumbers& output, const Draft& draft,
                    std::vector<Reader>& readers);

/// The clock values that a program printed as they are, as logs do.
class Timestamps {
 public:
  explicit Timestamps(const numbers::OutputNumbers& scanned);

  /// To the microsecond or finer, whole or as a time of day. That is beyond doubt.
  bool has_exactly(Duration value) const;
  /// As HH:MM:SS, which any read in the same second also fits.
  bool has_second_of(Duration value) const;

 private:
  static constexpr std::size_t zone_step =
      std::size_t{15} * 60;  ///< Time zones differ by quarters of an hour.

  std::vector<long double> precise_;
  std::bitset<zone_step> seconds_;
};

}  // namespace truelap::spans
