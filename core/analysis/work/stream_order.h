#pragma once

#include <vector>

#include "core/analysis/work/submissions.h"

namespace truelap::work {

/// The fixed costs that this run showed, and the limits drawn from them.
struct Calibration {
  Duration launch_cap{};  ///< The most that `launch` takes of one gap, beyond the call itself.
  Duration wait_cap{};    ///< The most that `wait` takes of one gap.
  Duration fixed_cost{};  ///< Of launching and waiting: the floor of every verdict's tolerance.
};

/// When the GPU can have reached one event record.
struct RecordBounds {
  CallId call = 0;
  Time work_done = earliest_time;  ///< The end of the last operation that is ordered before it.
  Time earliest{};                 ///< Also not before its own call, or that of a record ahead of it.
  Time latest = latest_time;       ///< The start of the next operation, or the return of a wait for it.
};

/// What CUDA's ordering rules say of a run: within a stream, between the legacy stream and blocking ones, and
/// across cudaStreamWaitEvent. Two passes over the operations.
class StreamOrder {
 public:
  StreamOrder() = default;
  StreamOrder(const Trace& trace, const ByCall& by_call);

  /// `call` must be a successful event record.
  const RecordBounds& bounds_of(CallId call) const;

  /// The end of the last operation that the process had waited for by `time`.
  Time known_done(ProcessId process, Time time) const;

  /// The event records, waits and other calls of a known kind that submit nothing. Most calls are not among
  /// them.
  const IdList& ordering_calls() const { return ordering_calls_; }

  const Calibration& calibration() const { return calibration_; }

 private:
  struct Assurance {
    Time since{};
    Time done{};
  };

  void look_forward(const Trace& trace, const ByCall& by_call);
  void look_back(const Trace& trace, const ByCall& by_call);

  IdList ordering_calls_;
  std::vector<RecordBounds> records_;
  std::vector<BulkList<Assurance>> assurances_;  ///< By process; both members ascend.
  Calibration calibration_;
};

}  // namespace truelap::work
