#include "core/analysis/ledgers/ledgers.h"

#include "core/analysis/ledgers/host_activity.h"
#include "core/model/parallel.h"

namespace truelap::ledgers {
namespace {

using spans::Basis;
using spans::StopwatchKind;

class Accountant {
 public:
  explicit Accountant(const Ledgers& ledgers)
      : ledgers_(ledgers), spans_(*ledgers.spans), index_(*spans_.index) {}

  Account operator()(const spans::Reading& span, WindowCutter& cutter) const {
    const StopwatchKind kind = spans_.stopwatches[span.stopwatch].kind;
    cutter.choose(ledgers_.window_of(span));
    Reading reading{span, {.own = cutter.own_work()}};
    // Which work an imported range was meant to time is a guess.
    reading.ledger_basis = kind == StopwatchKind::range ? Basis::inferred : span.window_basis;
    if (reading.own.operations() == 0) reading.own.extent = {span.window.start, span.window.start};
    find_symptoms(kind, spans_.teams[span.team], reading);
    if (span.failed) {
      reading.ledger_basis = Basis::unavailable;
      return reading;
    }
    if (reading.has_ledger()) {
      reading.ledger = cutter.ledger();
      reading.missed = cutter.missed().length();
      reading.own.busy = reading.ledger.own() + reading.missed;
      if (!reading.symptoms.fault && reading.own.operations() > 0)
        find_lack_of_order(kind, cutter.own(), reading);
    } else {
      reading.ledger[Term::unexplained] = span.window.length();
    }
    reading.ledger[Term::clock] = span.value - span.window.length();
    return reading;
  }

 private:
  void find_symptoms(StopwatchKind kind, const work::Team& team, Reading& reading) const {
    const Trace& trace = index_.trace();
    const ProcessId process = trace.threads[reading.thread].process;
    const auto has = [&](work::CallList list) { return spans_.first_call(list, reading) != no_id; };
    Interval span{reading.window.start, reading.window.end + 1ns};
    if (reading.first_call < reading.end_call)
      span.start = std::min(span.start, trace.calls[reading.first_call].start);

    Symptoms& symptoms = reading.symptoms;
    symptoms.failed_launch = has(work::CallList::failed_launches);
    symptoms.not_run = has(work::CallList::not_run);
    const auto count = [&](work::CallList list) { return spans_.count_calls(list, reading); };
    symptoms.none_ran = symptoms.not_run && count(work::CallList::not_run) == count(work::CallList::launches);
    symptoms.queue_full = team.queue_full.within(reading.window) > 0ns;
    symptoms.paused = !index_.paused(process).touching(span).empty();
    // A dead kernel fails every later call, so an event reading that succeeded has none before it.
    symptoms.fault = kind != StopwatchKind::event
                         ? has(work::CallList::faults)
                         : reading.failed && index_.calls().first(work::CallList::faults, team.threads, 0,
                                                                  reading.asked + 1) != no_id;
    if (is_untraced(trace.info.kind) || has(work::CallList::missing) || symptoms.paused ||
        !index_.lost(process).touching(span).empty()) {
      reading.ledger_basis = Basis::unavailable;
    }
  }

  void find_lack_of_order(StopwatchKind kind, work::Positions own, Reading& reading) const {
    if (kind == StopwatchKind::event && reading.start == reading.stop) return;
    const Trace& trace = index_.trace();
    const ProcessId process = trace.threads[reading.thread].process;
    const CallId stop = std::max(reading.start, reading.stop);
    const Time ordered = kind != StopwatchKind::event
                             ? index_.order().known_done(process, reading.window.end)
                             : std::max(index_.order().bounds_of(stop).work_done,
                                        index_.order().known_done(process, trace.calls[stop].start));
    Symptoms& symptoms = reading.symptoms;
    symptoms.unordered = reading.own.extent.end > ordered;
    if (!symptoms.unordered) return;
    constexpr int telling_parts = 10;  // Less is a small cast or fill behind the work that was meant.
    const work::Submissions& work = spans_.submissions(reading);
    const Duration loose = work.kernel_time_after(own, ordered);
    const Operation last = work[own.end - 1];
    symptoms.staged = loose == 0ns && trace.names[trace.works[last.work].name] == "Copy HtoD" &&
                      trace.apis[trace.calls[last.call].api].name.find("Async") == std::string::npos;
    symptoms.unawaited =
        loose > 0ns && telling_parts * loose >= std::max(reading.own.busy, reading.own.kernel_sum);
    symptoms.outran =
        symptoms.unawaited &&
        2 * work.kernel_time_after(own, std::max(ordered, reading.window.end)) > reading.own.kernel_sum;
  }

  const Ledgers& ledgers_;
  const spans::Spans& spans_;
  const work::RunIndex& index_;
};

/// Checkpoints take a pass over all the work, which they save only if much of it is in several windows.
bool overlap_much(const std::vector<std::pair<CallId, CallId>>& windows) {
  std::uint64_t calls = 0;
  CallId least = no_id, most = 0;
  for (const auto& [first, end] : windows) {
    calls += end - std::min(first, end);
    least = std::min(least, first);
    most = std::max(most, end);
  }
  return most > least && 2 * calls > 3 * std::uint64_t{most - least};
}

std::shared_ptr<const std::vector<Books>> books_of(const spans::Spans& spans) {
  auto all = std::make_shared<std::vector<Books>>(spans.teams.size());
  // The teams of one thread's streams share what that thread was doing.
  std::map<std::vector<ThreadId>, std::shared_ptr<const HostActivity>> activities;
  for (std::size_t id = 0; id < all->size(); ++id) {
    const work::Team& team = spans.teams[id];
    auto& activity = activities[team.threads];
    if (!activity) activity = std::make_shared<const HostActivity>(*spans.index, team.threads);
    (*all)[id].team = &team;
    (*all)[id].activity = activity;
  }
  for (const spans::Reading& reading : spans.readings)
    (*all)[reading.team].windows.emplace_back(reading.first_call, reading.end_call);
  for (Books& books : *all) {
    if (!overlap_much(books.windows)) books.windows = {};
  }
  return all;
}

}  // namespace

Window Ledgers::window_of(const spans::Reading& reading) const {
  Window window{&(*books)[reading.team], reading.window, reading.first_call, reading.end_call};
  if (spans->stopwatches[reading.stopwatch].kind == StopwatchKind::event) {
    window.stop_record = std::max(reading.start, reading.stop);
    window.is_in_graph = window.stop_record != no_id && reading.start == reading.stop;
  }
  if (reading.stops_in_host_function) window.waking = spans::host_function_latency;
  return window;
}

Ledgers account_for(std::shared_ptr<const spans::Spans> spans, const Progress& progress) {
  Ledgers ledgers{.spans = std::move(spans)};
  ledgers.books = books_of(*ledgers.spans);
  const SharedRows<spans::Reading>& readings = ledgers.spans->readings;
  // Some milliseconds of work, so that cancelling is prompt and every core has some.
  constexpr std::size_t most_readings = 4096, most_operations = 1 << 18;
  const std::size_t batch = std::clamp<std::size_t>(
      most_operations * readings.size() / (ledgers.spans->trace().operations.size() + 1), 1, most_readings);
  // By team and then by time, so that what is worked out for a stretch of its work serves all its
  // stopwatches.
  std::vector<std::tuple<work::TeamId, CallId, spans::ReadingId>> order(readings.size());
  for (spans::ReadingId id = 0; id < order.size(); ++id)
    order[id] = {readings[id].team, readings[id].end_call, id};
  std::stable_sort(order.begin(), order.end());  // Faster, on a few lists in order.
  const Accountant account(ledgers);
  std::vector<Account> accounts(readings.size());
  in_parallel((accounts.size() + batch - 1) / batch, progress, [&](std::size_t task, const Progress& part) {
    WindowCutter cutter(*ledgers.spans->index);
    for (std::size_t at = task * batch; at < std::min(accounts.size(), (task + 1) * batch); ++at) {
      const spans::ReadingId id = std::get<2>(order[at]);
      accounts[id] = account(readings[id], cutter);
    }
    part(1);
  });
  ledgers.readings = {readings, std::move(accounts)};
  return ledgers;
}

ReadingDetail detail_of(const Ledgers& ledgers, spans::ReadingId id, Interval visible) {
  const Reading reading = ledgers.readings[id];
  const Trace& trace = ledgers.spans->trace();
  const work::Submissions& work = ledgers.spans->submissions(reading);
  WindowCutter cutter(*ledgers.spans->index);
  cutter.choose(ledgers.window_of(reading));

  ReadingDetail detail;
  // An operation whose launch call is in view counts too, so that a view can point to where it went.
  const work::Positions called =
      work.of_calls(work::first_call_from(trace, visible.start), work::first_call_from(trace, visible.end));
  std::vector<std::uint32_t> positions;
  work.find(
      cutter.own(), [&](Interval extent) { return extent.overlaps(visible); },
      [&](auto at) { positions.push_back(at); });
  for (auto at = std::max(called.first, cutter.own().first); at < std::min(called.end, cutter.own().end);
       ++at) {
    if (!work[at].interval().overlaps(visible)) positions.push_back(at);
  }
  std::sort(positions.begin(), positions.end());
  for (const std::uint32_t at : positions) detail.operations.push_back(work.id(at));

  if (reading.ledger_basis != Basis::unavailable) {
    detail.segments = cutter.segments(visible);
    detail.missed = cutter.missed(visible).parts();
  } else if (const Interval part = reading.window.clipped(visible); !reading.failed && !part.empty()) {
    detail.segments = {{part, Term::unexplained}};
  }
  return detail;
}

}  // namespace truelap::ledgers
