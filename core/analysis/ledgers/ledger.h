#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "core/model/time.h"

namespace truelap::ledgers {

/// What an instant of a window went to. The first that applies takes it. `clock` is no stretch of the
/// window: it is the reading minus the window, and may be negative.
enum class Term : std::uint8_t {
  kernels,
  copies,
  backlog,
  foreign,
  setup,
  allocation,
  tracer,
  host,
  launch,
  wait,
  unexplained,
  clock,
};

struct TermInfo {
  Term term;
  std::string_view name;
  std::string_view meaning;
};

constexpr std::array<TermInfo, 12> all_terms{{
    {Term::kernels, "kernels", "own kernels were running"},
    {Term::copies, "copies", "own copies or memsets were running"},
    {Term::backlog, "backlog", "work that the same thread submitted before the start"},
    {Term::foreign, "foreign", "work of other threads or streams"},
    {Term::setup, "setup", "context creation, module load or JIT"},
    {Term::allocation, "allocation", "allocating or freeing memory"},
    {Term::tracer, "tracer", "the cost of recording"},
    {Term::host, "host", "the GPU was idle, with no own work submitted"},
    {Term::launch, "launch", "work was submitted and had not yet started"},
    {Term::wait, "wait", "work was done and the host or the event had not yet seen it"},
    {Term::unexplained, "unexplained", "the capture has no evidence for this time"},
    {Term::clock, "clock", "the reading minus its window: rounding, a stepped clock, CPU time"},
}};

constexpr std::string_view name_of(Term term) {
  return all_terms[static_cast<std::size_t>(term)].name;
}

/// A reading cut into disjoint terms that sum to it exactly.
class Ledger {
 public:
  Duration& operator[](Term term) { return terms_[static_cast<std::size_t>(term)]; }
  Duration operator[](Term term) const { return terms_[static_cast<std::size_t>(term)]; }

  Duration total() const { return std::accumulate(terms_.begin(), terms_.end(), Duration{}); }
  /// The busy time of own work inside the window.
  Duration own() const { return (*this)[Term::kernels] + (*this)[Term::copies]; }

  bool operator==(const Ledger&) const = default;

  /// The part of `launch` between operations that were long queued. It is the GPU's own, and no term.
  Duration queued_gaps{};

 private:
  std::array<Duration, all_terms.size()> terms_{};
};

/// A stretch of a window and the term that took it.
struct Segment {
  Interval interval;
  Term term = Term::unexplained;
  bool operator==(const Segment&) const = default;
};

}  // namespace truelap::ledgers
