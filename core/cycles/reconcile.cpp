#include "core/cycles/reconcile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/model/text.h"

namespace truelap::cycles {
namespace {

constexpr double agreement = 0.03;
constexpr double imbalanced_from = 1.2;
// One cache miss parts the SMs of a tiny kernel by about this many cycles.
constexpr double least_excess_cycles = 1000;
// Below this, starting and ending the kernel is a visible part of its duration, with no SM active.
constexpr double short_kernel_ns = 100'000;

bool agree(double a, double b) {
  return std::abs(a / b - 1) <= agreement;
}

std::string time_text(double nanoseconds) {
  return format_duration(Duration(std::llround(std::min(nanoseconds, 1e18))));
}

std::string cycles_text(double cycles) {
  return counted(static_cast<std::uint64_t>(std::llround(std::min(cycles, 1e18))), "cycle", "cycles");
}

void complete(KernelCounts& counts) {
  for (const SmCycles& cycles : {counts.elapsed, counts.active}) {
    if (!counts.sms && cycles.mean > 0 && cycles.sum >= cycles.mean)
      counts.sms = std::round(*cycles.sum / *cycles.mean);
  }
  if (!counts.sms) return;
  for (SmCycles* cycles : {&counts.elapsed, &counts.active}) {
    if (!cycles->mean && cycles->sum) cycles->mean = *cycles->sum / *counts.sms;
    if (!cycles->sum && cycles->mean) cycles->sum = *cycles->mean * *counts.sms;
  }
}

/// All SMs count nearly the same elapsed cycles, so the maximum stands in for the mean.
std::optional<double> elapsed_per_sm(const KernelCounts& counts) {
  return counts.elapsed.mean ? counts.elapsed.mean : counts.elapsed.maximum;
}

void choose_clock(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  r.duration_ns = c.traced_ns ? c.traced_ns : c.profiled_ns;
  if (const auto cycles = elapsed_per_sm(c); cycles && r.duration_ns) {
    r.implied_clock_hz = *cycles / c.profiled_ns.value_or(*r.duration_ns) * 1e9;
  }
  for (const auto& [clock, source] :
       {std::pair{c.sampled_hz, "sampled"}, {c.nominal_hz, "nominal"}, {r.implied_clock_hz, "implied"}}) {
    if (!clock) continue;
    r.clock_hz = clock;
    r.clock_source = source;
    return;
  }
}

void derive(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  const auto add = [&r](std::string_view id, std::string_view label, std::string formula,
                        double nanoseconds) {
    Derivation derivation{id, label, std::move(formula), nanoseconds};
    if (r.duration_ns) {
      derivation.ratio = nanoseconds / *r.duration_ns;
      derivation.agrees = agree(nanoseconds, *r.duration_ns);
    }
    r.derivations.push_back(std::move(derivation));
  };
  const auto over_clock = [&](std::string_view id, std::string_view label, std::optional<double> cycles) {
    if (!cycles || !r.clock_hz) return;
    add(id, label, cycles_text(*cycles) + " / " + format_clock(*r.clock_hz), *cycles / *r.clock_hz * 1e9);
  };
  const auto over_rate = [&](std::string_view id, std::string_view label, const Traffic& traffic) {
    if (!(traffic.bytes > 0) || !(traffic.bytes_per_second >= 1)) return;
    add(id, label,
        fmt::format("{:.4g} MB / {:.4g} GB/s", *traffic.bytes / 1e6, *traffic.bytes_per_second / 1e9),
        *traffic.bytes / *traffic.bytes_per_second * 1e9);
  };
  over_clock("naive", "elapsed, all SMs summed", c.elapsed.sum);
  over_clock("per_sm", "elapsed, per SM", elapsed_per_sm(c));
  over_clock("busiest_sm", "active, busiest SM", c.active.maximum);
  over_clock("mean_active", "active, mean SM", c.active.mean);
  over_rate("l2", "L2 bytes / throughput", c.l2);
  over_rate("dram", "DRAM bytes / throughput", c.dram);

  for (const std::string_view id : {"per_sm", "busiest_sm", "l2", "dram"}) {
    const Derivation* derivation = r.find(id);
    if (!r.applies.empty() || !derivation) continue;
    // A throughput only recovers the duration that was measured with it, which is worth nothing if that is
    // known.
    if (c.profiled_ns && (id == "l2" || id == "dram")) continue;
    if (derivation->agrees || (!r.duration_ns && id == "per_sm")) r.applies = id;
  }
}

void explain_clock(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  if (!r.implied_clock_hz) return;
  const std::string implied = format_clock(*r.implied_clock_hz);
  if (r.clock_source == "implied") {
    r.notes.push_back(
        fmt::format("The counters imply a clock of {}. No other clock is known, so the per-SM time "
                    "agrees by construction; give --clock to test it.",
                    implied));
  } else if (!agree(*r.implied_clock_hz, *r.clock_hz)) {
    const bool lower = *r.implied_clock_hz < *r.clock_hz;
    std::string text =
        fmt::format("The per-SM time does not agree: the counters imply a clock of {}, not the {} {}. ",
                    implied, r.clock_source, format_clock(*r.clock_hz));
    if (c.profiled_ns && *c.profiled_ns < short_kernel_ns) {
      text += "In so short a kernel the counters and the timer do not span quite the same time.";
    } else if (!lower) {
      text += "Either the card was boosted above that clock, or it has more SMs than were given.";
    } else if (c.elapsed.maximum) {
      text += "The card ran below that clock while it was counted, so believe the duration.";
    } else {
      text += fmt::format(
          "Either the card ran below its top clock, or not all SMs were counted ({:.1f} of {:.0f} "
          "would fit).",
          c.sms.value_or(0) * *r.implied_clock_hz / *r.clock_hz, c.sms.value_or(0));
    }
    r.notes.push_back(std::move(text));
  } else if (c.nominal_hz && !agree(*r.implied_clock_hz, *c.nominal_hz)) {
    r.notes.push_back(
        fmt::format("The card ran at {}, not at its nominal {}.", implied, format_clock(*c.nominal_hz)));
  }
  if (c.traced_ns && c.profiled_ns && !agree(*c.profiled_ns, *c.traced_ns)) {
    r.notes.push_back(
        fmt::format("The kernel took {} while it was counted and {} when traced. Counting runs it "
                    "alone and adds microseconds, and the clocks or caches may have differed.",
                    time_text(*c.profiled_ns), time_text(*c.traced_ns)));
  }
}

void explain_derivations(Reconciliation& r) {
  if (const Derivation* best = r.find(r.applies)) {
    r.notes.push_back(fmt::format("Believe \"{}\": {}{}.", best->label, time_text(best->ns),
                                  r.duration_ns ? "" : ", if the card ran at that clock"));
    if (r.applies == "l2" || r.applies == "dram") {
      r.notes.back() +=
          " A profiler gets a throughput by dividing by the duration, so this only recovers it.";
    }
  }
  if (r.find("naive") && r.counts.sms != 1) {
    r.notes.push_back(fmt::format(
        "The summed counter is no time: {} SMs count the same elapsed cycles side by side, busy or idle.",
        r.counts.sms ? fmt::format("all {:.0f}", *r.counts.sms) : "all"));
  }
  explain_clock(r);
}

void judge_balance(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  if (!c.sms || *c.sms > 1e6 || !(c.active.sum > 0)) return;
  // A block stays on one SM, so there are no more busy SMs than blocks.
  double most_busy = std::min(*c.sms, c.blocks.value_or(*c.sms));
  if (c.active.minimum == 0) most_busy = std::min(most_busy, std::max(1.0, *c.sms - 1));
  if (!(c.active.maximum > 0)) {
    if (most_busy < *c.sms) {
      r.balance = Balance::idle_sms;
      r.notes.push_back(fmt::format("At most {:.0f} of {:.0f} SMs had work.", most_busy, *c.sms));
    }
    return;
  }

  const double least_busy = std::ceil(*c.active.sum / *c.active.maximum - 0.01);
  const double busy = c.active.minimum > 0 ? *c.sms : std::max(1.0, most_busy);
  const bool exact = c.active.minimum > 0 || least_busy >= busy;
  if (exact) r.busy_sms = static_cast<int>(busy);
  r.imbalance = *c.active.maximum / (*c.active.sum / busy);
  const std::string how_many =
      exact ? fmt::format("{:.0f}", busy) : fmt::format("{:.0f} to {:.0f}", least_busy, busy);
  if (*r.imbalance >= imbalanced_from && *c.active.maximum - *c.active.sum / busy >= least_excess_cycles) {
    r.balance = Balance::imbalanced;
    r.notes.push_back(
        fmt::format("Imbalanced: {} of {:.0f} SMs had work, and the busiest was active {:.1f} times as "
                    "long as their mean. It sets the kernel's time.",
                    how_many, *c.sms, *r.imbalance));
  } else if (busy < *c.sms) {
    r.balance = Balance::idle_sms;
    r.notes.push_back(
        fmt::format("{} of {:.0f} SMs {} busy. The idle ones count elapsed cycles but no active "
                    "ones, so the mean of active cycles is no time.",
                    how_many, *c.sms, busy == 1 ? "was" : "were"));
  } else {
    r.balance = Balance::balanced;
    r.notes.push_back(
        fmt::format("Balanced: {} of {:.0f} SMs were busy for about as long.", how_many, *c.sms));
  }
}

/// Says what was counted where no derivation shows it.
void tell_counts(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  if (c.elapsed.sum && !r.find("naive")) {
    r.notes.push_back(fmt::format("The SMs together counted {} elapsed.", cycles_text(*c.elapsed.sum)));
  }
  const auto elapsed = c.active.mean ? elapsed_per_sm(c) : c.elapsed.sum;
  const auto active = c.active.mean ? c.active.mean : c.active.sum;
  if (elapsed && active && !c.active.maximum) {
    r.notes.push_back(
        fmt::format("The mean SM was active for {:.0f}% of the elapsed cycles.", 100 * *active / *elapsed));
  }
}

void ask_for_missing(Reconciliation& r) {
  const KernelCounts& c = r.counts;
  const auto ask = [&r](const char* input, const char* note) {
    r.missing.emplace_back(input);
    r.notes.emplace_back(note);
  };
  if (!c.elapsed.sum && !elapsed_per_sm(c)) {
    ask("cycles",
        "The elapsed cycles are unknown: give --cycles (elapsed_cycles_sm or sm__cycles_elapsed.sum).");
  }
  if (!c.sms) ask("sms", "The number of SMs is unknown: give --sms.");
  if (!r.clock_hz) ask("clock", "The SM clock is unknown: give --clock, such as 820MHz.");
  if (!r.duration_ns)
    ask("duration", "The kernel's duration is unknown: give --duration, or a trace of it as another file.");
}

}  // namespace

std::string_view name_of(Balance balance) {
  constexpr std::array<std::string_view, 4> names{"unknown", "balanced", "idle-sms", "imbalanced"};
  return names[static_cast<std::size_t>(balance)];
}

std::string format_clock(double hertz) {
  return hertz < 1e8 ? fmt::format("{:.3g} MHz", hertz / 1e6) : fmt::format("{:.0f} MHz", hertz / 1e6);
}

const Derivation* Reconciliation::find(std::string_view id) const {
  const auto found = std::find_if(derivations.begin(), derivations.end(),
                                  [id](const Derivation& derivation) { return derivation.id == id; });
  return found == derivations.end() ? nullptr : &*found;
}

Reconciliation reconcile(KernelCounts counts) {
  complete(counts);
  Reconciliation result{.counts = std::move(counts)};
  choose_clock(result);
  derive(result);
  explain_derivations(result);
  const std::size_t first_on_balance = result.notes.size();
  judge_balance(result);
  if (result.balance != Balance::unknown) result.balance_note = result.notes[first_on_balance];
  tell_counts(result);
  ask_for_missing(result);
  return result;
}

}  // namespace truelap::cycles
