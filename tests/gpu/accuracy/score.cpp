#include "tests/gpu/accuracy/score.h"

#include <fmt/format.h>

#include <iostream>
#include <map>
#include <sstream>

#include "core/analysis/analysis.h"
#include "core/analysis/numbers/output_numbers.h"
#include "core/statistics/quantile.h"

namespace truelap {
namespace {

struct Truth {
  std::string verdict;
  bool is_queued = false;
  Duration kernels{};
  std::map<Term, Duration> planted;
};

/// By stopwatch, then by reading.
std::vector<std::vector<Truth>> truths_in(const std::string& output) {
  std::vector<std::vector<Truth>> truths;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    if (words >> word; word != "planted") continue;
    const auto next = [&] {
      words >> word;
      return std::stoll(word.substr(1));
    };
    truths.resize(next() + 1);
    Truth& truth = truths.back().emplace_back();
    words >> truth.verdict;
    truth.is_queued = next() != 0;
    truth.kernels = Duration{next()};
    for (const Term term : {Term::host, Term::backlog, Term::foreign, Term::allocation}) {
      if (const Duration size{next()}; size > 0ns) truth.planted[term] = size;
    }
  }
  std::erase_if(truths, [](const auto& readings) { return readings.empty(); });
  return truths;
}

bool is_close(Duration found, Duration planted) {
  return std::chrono::abs(found - planted) <= std::max<Duration>(planted / 50, 10us);
}

bool is_in_its_terms(const Reading& reading, const Truth& truth) {
  return is_close(reading.ledger[Term::kernels] + reading.missed, truth.kernels) &&
         std::all_of(truth.planted.begin(), truth.planted.end(),
                     [&](const auto& one) { return is_close(reading.ledger[one.first], one.second); });
}

void describe_miss(std::size_t run, const Stopwatch& stopwatch, const Reading& reading, const Truth& truth) {
  std::cout << fmt::format("run {} {} {}: planted {}, kernels {}", run, stopwatch.timer,
                           name_of(reading.verdict), truth.verdict, ns(truth.kernels));
  for (const auto& [term, size] : truth.planted) std::cout << fmt::format(", {} {}", name_of(term), ns(size));
  std::cout << "; found";
  for (const TermInfo& info : all_terms) {
    if (reading.ledger[info.term] != 0ns)
      std::cout << fmt::format(" {} {}", info.name, ns(reading.ledger[info.term]));
  }
  std::cout << '\n';
}

void add_false_matches(const Capture& capture, std::size_t run, Share& share) {
  constexpr std::size_t others = 5;
  for (std::size_t step = 1; step <= others && step < capture.runs.size(); ++step) {
    auto mixed_up = std::make_shared<Trace>(*capture.runs[(run + step) % capture.runs.size()]);
    mixed_up->output = capture.runs[run]->output;
    const Analysis analysis = analysis::analyse(mixed_up);
    share.part += analysis.printed.size();
    share.whole += numbers::scan_output(*analysis.trace).numbers.size();
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Share& share) {
  return out << fmt::format("{} of {} ({:.2f}%)", share.part, share.whole, share.percent());
}

Score score_planted(const Capture& capture) {
  Score score;
  std::vector<double> unexplained;
  for (std::size_t run = 0; run < capture.runs.size(); ++run) {
    const Analysis analysis = analysis::analyse(capture.runs[run]);
    const std::vector<std::vector<Truth>> truths = truths_in(analysis.output);
    for (std::size_t index = 0; index < truths.size(); ++index) {
      // A stopwatch that was paired wrongly counts against every figure.
      const bool is_paired = analysis.stopwatches.size() == truths.size() &&
                             analysis.stopwatches[index].readings.size() == truths[index].size();
      const Verdict verdict = is_paired ? analysis.stopwatches[index].verdict : Verdict::wrong;
      score.right_stopwatches.add(is_paired && name_of(verdict) == truths[index].front().verdict);
      if (truths[index].front().verdict != "wrong") score.accused.add(verdict == Verdict::wrong);
      if (!is_paired) std::cout << "run " << run << " was paired wrongly\n";
      for (std::size_t at = 0; at < truths[index].size(); ++at) {
        const Truth& truth = truths[index][at];
        const Reading reading =
            is_paired ? analysis.readings[analysis.stopwatches[index].readings[at]] : Reading{};
        score.in_term.add(is_in_its_terms(reading, truth));
        score.right_readings.add(name_of(reading.verdict) == truth.verdict);
        if (is_paired && (!is_in_its_terms(reading, truth) || name_of(reading.verdict) != truth.verdict)) {
          describe_miss(run, analysis.stopwatches[index], reading, truth);
        }
        if (reading.value > 100us)
          unexplained.push_back(100.0 * ns(reading.ledger[Term::unexplained]) / ns(reading.value));
      }
    }
    score.printed.part += analysis.printed.size();
    score.printed.whole += numbers::scan_output(*analysis.trace).numbers.size();
    add_false_matches(capture, run, score.false_matches);
  }
  score.median_unexplained_percent = unexplained.empty() ? 100 : statistics::median_of(unexplained);
  return score;
}

WindowScore score_windows(const Capture& capture) {
  WindowScore score;
  std::vector<Duration> busy, idle, widths;
  for (const auto& stamped : capture.runs) {
    std::map<CallId, Time> stamps;
    for (std::uint32_t row = 0; row < stamped->event_stamps.size(); ++row)
      stamps[stamped->event_stamps[row].call] = stamped->event_stamps[row].time;
    auto blind = std::make_shared<Trace>(*stamped);
    blind->event_stamps = {};
    const Analysis inferred = analysis::analyse(blind);
    const std::vector<std::vector<Truth>> truths = truths_in(inferred.output);
    for (std::size_t index = 0; index < std::min(truths.size(), inferred.stopwatches.size()); ++index) {
      if (inferred.stopwatches[index].kind != StopwatchKind::event) continue;
      for (const ReadingId id : inferred.stopwatches[index].readings) {
        const Reading& reading = inferred.readings[id];
        // The stamps' difference is not the reading, so the truth is the stop's stamp less the reading.
        const Time truth = stamps.at(reading.stop) - reading.value;
        const bool is_busy = truths[index].front().is_queued;
        (is_busy ? busy : idle).push_back(std::chrono::abs(reading.window.start - truth));
        if (is_busy) continue;
        score.idle_within_bounds.add(reading.start_bounds.start <= truth &&
                                     truth <= reading.start_bounds.end);
        widths.push_back(reading.start_bounds.length());
      }
    }
  }
  if (busy.empty() || idle.empty()) throw std::runtime_error("the runs hold too few event readings");
  score.busy_median = statistics::median_of(busy);
  score.idle_median = statistics::median_of(idle);
  score.idle_bounds_median = statistics::median_of(widths);
  return score;
}

}  // namespace truelap
