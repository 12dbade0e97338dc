#include <algorithm>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// The rest of the term is lazy loading, or idle time that led up to a module load.
Duration setup_in_calls(const Subject& subject, const Reading& reading, CallId& longest) {
  const Trace& trace = subject.trace;
  Duration total{};
  for (const ThreadId thread : subject.team(reading).threads) {
    for (const CallId id :
         subject.calls().between(CallList::setup, thread, reading.first_call, reading.end_call)) {
      total += trace.calls[id].interval().length();
      if (longest == no_id || trace.calls[id].interval().length() > trace.calls[longest].interval().length())
        longest = id;
    }
  }
  return total;
}

}  // namespace

std::optional<Finding> find_first_call(const Subject& subject) {
  if (subject.signs.largest[Term::setup] == 0ns) return std::nullopt;
  // Asked for as a fault, so that one reading among many is enough.
  std::optional<Finding> finding = subject.where(Severity::fault, [&](const Reading& reading) {
    const Duration setup = reading.ledger[Term::setup];
    return setup > subject.tolerance(reading) ? std::optional(setup) : std::nullopt;
  });
  if (!finding) finding = subject.where_spent({Term::setup});
  if (!finding) return finding;

  const std::vector<ReadingId>& all = subject.stopwatch.readings;
  const auto is_odd = [&](ReadingId id) {
    return !subject.readings[id].steady && !subject.readings[id].symptoms.paused;
  };
  const auto setup_in = [&](ReadingId id) {
    return is_odd(id) ? subject.readings[id].ledger[Term::setup] : 0ns;
  };
  const auto largest = std::ranges::max_element(all, {}, setup_in);
  if (is_odd(*largest)) finding->evidence.reading = *largest;
  const Reading reading = subject.reading(*finding);
  finding->size = reading.ledger[Term::setup];
  finding->evidence.interval = subject.longest_stretch(finding->evidence.reading, {Term::setup});
  const Duration in_calls = setup_in_calls(subject, reading, finding->evidence.call);
  const bool was_compiled = finding->evidence.call != no_id && 2 * in_calls < finding->size;
  if (was_compiled) finding->basis = Basis::inferred;
  const bool made_context = finding->evidence.call != no_id &&
                            subject.trace.kind_of_call(finding->evidence.call) == ApiKind::context_setup;
  finding->with("setup", finding->size)
      .with("setup_kind", made_context   ? "context"
                          : was_compiled ? "compiling"
                                         : "loading");
  if (!is_odd(*largest)) return finding;

  finding->severity = Severity::note;
  finding->with("number", largest - all.begin() + 1).with("reading", reading.value);
  if (subject.typical().steady) finding->with("steady", subject.typical().value);
  // Those that are small beside the largest would only distract from it.
  constexpr int comparable_parts = 10;
  const auto matters = [&](ReadingId id) { return comparable_parts * setup_in(id) >= finding->size; };
  if (const auto count = std::ranges::count_if(all, matters); count > 1) {
    Duration total{};
    for (const ReadingId id : all) total += matters(id) ? setup_in(id) : 0ns;
    finding->with("setups", count).with("total", total);
  }
  const auto recompiled = std::find_if(std::ranges::find_if_not(all, is_odd), all.end(), matters);
  if (recompiled != all.end()) finding->with("recompiled_in", recompiled - all.begin() + 1);
  return finding;
}

}  // namespace truelap::findings
