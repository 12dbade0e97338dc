#pragma once

#include <vector>

#include <atomic>
#include <mutex>
#include "core/model/bulk_list.h"
#include "core/model/packed_list.h"
#include "core/model/trace.h"

namespace truelap::work {

/// Some operations, by call and then by start.
struct ByCall {
  IdList operations;
  IdList calls;  ///< Of each of those.

  std::uint32_t size() const { return static_cast<std::uint32_t>(operations.size()); }
  [[gnu::always_inline]] void push_back(OperationId operation, CallId call) {
    operations.push_back(operation);
    calls.push_back(call);
  }
};

/// The operations whose call is in the trace. O(n).
std::shared_ptr<const ByCall> operations_by_call(const Trace& trace);

/// The totals of the operations submitted between a start and a stop, wherever they ran.
struct OwnWork {
  std::uint32_t kernels = 0;  ///< Graph launches included.
  std::uint32_t copies = 0;   ///< Memsets included.
  Duration kernel_sum{};
  Duration busy{};  ///< The union of kernels and copies.
  Interval extent;  ///< First start to last end; empty with no operations.

  std::uint32_t operations() const { return kernels + copies; }
};

/// Positions in a Submissions, from `first` up to but not including `end`.
struct Positions {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The operations of some threads in the order they were submitted, under a tree of totals. Own work is
/// always a run of neighbours in this order, so its totals cost O(log n) however long a reading is.
class Submissions {
 public:
  Submissions(const Trace& trace, std::shared_ptr<const ByCall> in_order)
      : trace_(trace), order_(std::move(in_order)) {}
  Submissions(const Trace& trace, ByCall in_order)
      : Submissions(trace, std::make_shared<const ByCall>(std::move(in_order))) {}

  std::uint32_t size() const { return order_->size(); }
  OperationId id(std::uint32_t position) const { return order_->operations[position]; }
  CallId call(std::uint32_t position) const { return order_->calls[position]; }
  [[gnu::always_inline]] Operation operator[](std::uint32_t position) const {
    return trace_.operations[id(position)];
  }
  /// Calls `visit(position, operation)` for each, sooner than they could be asked for.
  template <class Visit>
  [[gnu::always_inline]] void for_each(Positions range, Visit visit) const {
    IdList::Reader ids(order_->operations);
    OperationReader operations(trace_.operations);
    for (std::uint32_t at = range.first; at < range.end; ++at) visit(at, operations[ids[at]]);
  }
  /// By device, whether any of them ran there.
  const std::vector<bool>& devices() const {
    need_tree();
    return devices_;
  }
  bool is_kernel(const Operation& operation) const {
    return is_kernel_time(trace_.works[operation.work].kind);
  }

  /// Those submitted by calls in [first, end).
  Positions of_calls(CallId first, CallId end) const;

  /// All but `busy`. With no operations the extent is {latest_time, earliest_time}.
  OwnWork totals(Positions range) const;

  /// Equal for two ranges that hold the same kernels and copies, with the same shapes and sizes, as often.
  std::uint32_t signature(Positions range) const;

  /// How much of its kernels' durations lies after `time`.
  Duration kernel_time_after(Positions range, Time time) const;

  /// The kernel that takes the most time in all, or else the copy; no_id if it is empty. In a long range,
  /// near its end.
  WorkId longest_work(Positions range) const;

  /// The position in `range` of the first operation to start at or after `time`, or no_id.
  std::uint32_t next_to_start(Positions range, Time time) const;

  /// Calls `visit(position)` or `visit(position, operation)`, in order, for each operation in `range` whose
  /// interval is `wanted`. If `wanted` holds for an interval it must hold for every wider one: whole subtrees
  /// are skipped by their extent.
  template <class Wanted, class Visit>
  void find(Positions range, Wanted wanted, Visit visit) const {
    find(trace_.operations, range, wanted, visit);
  }
  /// The same through an OperationReader.
  template <class Rows, class Wanted, class Visit>
  void find(Rows& rows, Positions range, Wanted wanted, Visit visit) const {
    need_tree();
    if (range.first < range.end) descend(rows, levels_.size(), 0, range, wanted, visit);
  }

 private:
  static constexpr unsigned fan_bits = 4;  ///< Sixteen children keep the tree under 3 bytes an operation.

  struct Node {
    Interval extent{latest_time, earliest_time};
    Duration kernel_sum{};
    std::uint32_t kernels = 0;
    std::uint32_t signature = 0;

    void add(const Node& other);
  };

  /// It is made when first needed: a thread that is always taken with its helpers never needs its own.
  void need_tree() const {
    if (!has_tree_) grow_tree();
  }
  void grow_tree() const;
  Node node_of(const Operation& operation) const;
  Node node(std::size_t level, std::size_t index) const;
  Node sum_of(Positions range) const;
  Duration kernel_time_after(std::size_t level, std::uint64_t parent, Positions range, Time time) const;

  /// Level 0 is the operations themselves, and `levels_[0]` is level 1.
  template <class Rows, class Wanted, class Visit>
  void descend(Rows& rows, std::size_t level, std::uint64_t parent, Positions range, Wanted& wanted,
               Visit& visit) const {
    const unsigned shift = level * fan_bits;
    const std::uint64_t first = std::max(parent << fan_bits, std::uint64_t{range.first} >> shift);
    const std::uint64_t end = std::min((parent + 1) << fan_bits, (std::uint64_t{range.end - 1} >> shift) + 1);
    for (std::uint64_t index = first; index < end; ++index) {
      if (level == 0) {
        const Operation operation = rows[id(index)];
        if (!wanted(operation.interval())) continue;
        if constexpr (std::is_invocable_v<Visit, std::uint32_t, Operation>) {
          visit(static_cast<std::uint32_t>(index), operation);
        } else {
          visit(static_cast<std::uint32_t>(index));
        }
      } else if (wanted(levels_[level - 1][index].extent)) {
        descend(rows, level - 1, index, range, wanted, visit);
      }
    }
  }

  const Trace& trace_;
  std::shared_ptr<const ByCall> order_;
  mutable std::mutex growing_;
  mutable std::atomic<bool> has_tree_ = false;
  mutable std::atomic<std::uint64_t> summed_without_tree_ = 0;
  mutable std::vector<bool> devices_;
  mutable std::vector<BulkList<Node>> levels_;
};

}  // namespace truelap::work
