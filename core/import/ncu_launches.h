#pragma once

// What Nsight Compute's CSV and text outputs have in common.

#include <array>
#include <deque>
#include <set>
#include <string>
#include <string_view>

#include "core/import/importers.h"
#include "core/import/text/lines.h"
#include "core/import/text/quantities.h"
#include "core/model/trace_builder.h"

namespace truelap::importers {

/// A profiled launch, or with --print-summary all launches of one kernel.
struct NcuLaunch {
  std::string name;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  int device = 0;
  std::uint64_t launches = 1;

  struct Value {
    const std::string* name;
    const std::string* unit;
    std::string text;
    std::size_t line;
  };
  /// Kept as text until the whole file has shown its decimal mark.
  std::vector<Value> values;
};

class NcuLaunches {
 public:
  /// Takes what it can from a line such as "==PROF== Connected to process 12 (./a)". False for other lines.
  bool read_message(std::string_view line);
  void set_process(std::string_view name);
  /// The reference stays valid.
  NcuLaunch& add_launch() { return launches_.emplace_back(); }
  void add_value(NcuLaunch& launch, std::string_view name, std::string_view unit, std::string_view text,
                 const Line& line);
  bool empty() const { return launches_.empty(); }
  /// Throws Error, with what Nsight Compute said, if it ran but printed no results.
  void explain_no_results() const;

  /// `assumed_mark`: see NumberReader.
  Imported finish(std::optional<char> assumed_mark) &&;

  SkippedLines skipped;

 private:
  KernelSummary summary_of(const NcuLaunch& launch, const NumberReader& numbers);

  TraceBuilder builder_;
  std::deque<NcuLaunch> launches_;
  std::set<std::string, std::less<>> texts_;
  std::map<int, DeviceId> devices_;
  std::size_t values_ = 0;
  std::size_t announced_ = 0;
  bool has_messages_ = false;
  std::string first_error_;
};

bool is_ncu_duration(std::string_view metric);

}  // namespace truelap::importers
