#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/cycles/counts.h"

namespace truelap::cycles {

constexpr std::array<std::string_view, 6> derivation_ids{"naive",       "per_sm", "busiest_sm",
                                                         "mean_active", "l2",     "dram"};

/// One way of turning counters into a time.
struct Derivation {
  std::string_view id;  ///< One of `derivation_ids`.
  std::string_view label;
  std::string formula;  ///< With the numbers in place.
  double ns = 0;
  std::optional<double> ratio;  ///< To the duration, if that is known.
  bool agrees = false;
};

enum class Balance : std::uint8_t { unknown, balanced, idle_sms, imbalanced };
std::string_view name_of(Balance balance);

struct Reconciliation {
  KernelCounts counts;  ///< With what follows from them filled in, such as a mean from a sum.
  /// What the derivations are held against: the traced duration, or else the profiled one.
  std::optional<double> duration_ns;
  /// What they divide by: the sampled clock, else the nominal one, else the implied one.
  std::optional<double> clock_hz;
  std::string_view clock_source;  ///< "sampled", "nominal", "implied", or empty.
  std::optional<double> implied_clock_hz;

  std::vector<Derivation> derivations;  ///< Those whose inputs are known.
  std::string_view applies;             ///< The id of the one to believe; empty if none agrees.

  Balance balance = Balance::unknown;
  std::optional<int> busy_sms;
  std::optional<double>
      imbalance;             ///< The busiest SM's active cycles over the mean of the SMs that had work.
  std::string balance_note;  ///< Those three in words; it is among the notes too.

  std::vector<std::string> notes;    ///< What it comes to, in whole sentences.
  std::vector<std::string> missing;  ///< The inputs to ask for: "cycles", "sms", "clock", "duration".

  const Derivation* find(std::string_view id) const;
};

Reconciliation reconcile(KernelCounts counts);

/// "1980 MHz"
std::string format_clock(double hertz);

}  // namespace truelap::cycles
