// Stacks from the spans of operators and Python functions in a PyTorch trace.
#pragma once

#include <map>

#include "core/import/timeline_builder.h"

namespace truelap::importers {

class KinetoStacks {
 public:
  explicit KinetoStacks(TimelineBuilder& builder) : builder_(builder) {}

  /// `name` is such as "torch/_tensor.py(576): backward" or "<built-in function sleep>". The line is that of
  /// the `def`.
  void add_python(std::int64_t tid, SourceSpan span, std::string_view name);
  void add_operator(std::int64_t tid, SourceSpan span, std::string_view name);

  /// Gives the draft's launches, copies, waits and allocations their sites, and each Python thread a sample
  /// for each millisecond among its calls. Event records get none, since stopwatches with a site would have
  /// other ids.
  void finish() &&;

 private:
  struct Span {
    SourceSpan time;
    FrameId frame;
  };
  class Sweep;

  TimelineBuilder& builder_;
  std::map<std::string, FrameId, std::less<>> frames_;
  std::map<std::int64_t, std::vector<Span>> spans_;  ///< By tid.
  bool has_python_ = false;
};

}  // namespace truelap::importers
