#pragma once

#include "capture/launch/site_resolver.h"
#include "capture/machine_code/subtractions.h"

namespace truelap::launch {

/// Works out which of one process's clock reads it subtracted: by value from what Python was seen to
/// subtract, and from the machine code for the rest.
class SubtractionRows {
 public:
  explicit SubtractionRows(TraceBuilder& builder) : builder_(builder) {}

  void add_python_read(ClockReadId read) { python_reads_.push_back(read); }
  void add_seen(const records::Subtraction& record, Time time, SiteId site) {
    seen_.push_back({record, time, site});
  }

  /// The id of a native stack that reads a clock.
  std::uint32_t reader(const records::ClockRead& record, const NativeCalls& calls);
  void add_native_read(ClockReadId read, std::uint32_t reader) { native_reads_.emplace_back(read, reader); }

  /// Adds the rows, once all the process's reads are in the draft. O(n log n).
  void finish() &&;

 private:
  struct Seen {
    records::Subtraction record;
    Time time;
    SiteId site;
  };

  void match_seen();
  void follow_machine_code();

  TraceBuilder& builder_;
  std::vector<ClockReadId> python_reads_;
  std::vector<Seen> seen_;
  std::vector<ModuleFiles::File*> files_;
  machine_code::Process native_;
  std::map<std::tuple<records::ClockFunction, std::uint16_t, machine_code::Stack>, std::uint32_t> readers_;
  std::vector<std::pair<ClockReadId, std::uint32_t>> native_reads_;
};

}  // namespace truelap::launch
