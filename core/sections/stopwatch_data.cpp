// The stopwatches of every run, for scripts. docs/json.md has the keys.
#include "core/sections/stopwatch_data.h"

#include <algorithm>

#include "core/wording/figures.h"
#include "core/wording/findings.h"
#include "core/wording/stopwatches.h"

namespace truelap::sections {
namespace {

Members with_stack(const Trace& trace, const Location& location) {
  Members members = location_data(location);
  if (location.site == no_id || trace.sites[location.site].frames.empty()) return members;
  members.push_back({"stack", items_of(trace.sites[location.site].frames, [&trace](FrameId id) {
                       const Frame& frame = trace.frames[id];
                       return Members{{"file", text_or_null(frame.file)},
                                      {"line", null_unless(frame.line != 0, frame.line)},
                                      {"function", text_or_null(frame.function)},
                                      {"module", text_or_null(frame.module)}};
                     })});
  return members;
}

Members reading_data(const Analysis& analysis, ReadingId id) {
  const Reading reading = analysis.readings[id];
  const auto if_known = [&](Duration value) { return null_unless(reading.has_ledger(), value); };
  Members terms;
  for (const TermInfo& info : all_terms) {
    if (reading.ledger[info.term] != 0ns)
      terms.push_back({std::string(info.name), reading.ledger[info.term]});
  }
  Members members{{"reading_ns", reading.value},
                  {"missed_ns", if_known(reading.missed)},
                  {"terms", std::move(terms)},
                  {"queued_gaps_ns", if_known(reading.ledger.queued_gaps)},
                  {"verdict", name_of(reading.verdict)},
                  {"steady", reading.steady},
                  {"basis", name_of(reading.ledger_basis)},
                  {"window", Members{{"start_ns", reading.window.start},
                                     {"end_ns", reading.window.end},
                                     {"basis", name_of(reading.window_basis)},
                                     {"earliest_start_ns", reading.start_bounds.start},
                                     {"latest_start_ns", reading.start_bounds.end}}},
                  {"own", Members{{"kernels", reading.own.kernels},
                                  {"copies", reading.own.copies},
                                  {"kernel_sum_ns", if_known(reading.own.kernel_sum)},
                                  {"busy_ns", if_known(reading.own.busy)},
                                  {"extent_ns", if_known(reading.own.extent.length())}}}};
  if (reading.elapsed == no_id) return members;
  const ElapsedTime elapsed = analysis.trace->elapsed_times[reading.elapsed];
  members.push_back({"event", Members{{"result", analysis.trace->calls[elapsed.call].result},
                                      {"milliseconds", null_unless(!reading.failed, elapsed.milliseconds())},
                                      {"bits", null_unless(!reading.failed, elapsed.bits)}}});
  return members;
}

struct FactData {
  std::string name;

  Member operator()(Duration size) const { return {name + "_ns", size}; }
  Member operator()(const Location& site) const { return {name, location_data(site)}; }
  Member operator()(const Stream& stream) const { return {name, stream.number}; }
  Member operator()(const auto& value) const { return {name, value}; }
};

Data id_of(const Analysis& analysis, StopwatchId stopwatch) {
  return stopwatch == no_id ? Data() : analysis.stopwatches[stopwatch].id;
}

Members finding_data(const RunReport& run, StopwatchId stopwatch, const Finding& finding) {
  const std::vector<ReadingId>& readings = run.analysis.stopwatches[stopwatch].readings;
  const Evidence& evidence = finding.evidence;
  const auto reading = std::ranges::find(readings, evidence.reading);
  const wording::Told told = wording::tell(run, stopwatch, finding);
  Members facts;
  for (const findings::Fact& fact : finding.facts)
    facts.push_back(std::visit(FactData{std::string(fact.name)}, fact.value));
  return {
      {"id", finding.id},
      {"title", wording::title_of(finding)},
      {"severity", name_of(finding.severity)},
      {"basis", name_of(finding.basis)},
      {"size_ns", finding.size},
      {"readings", finding.readings},
      {"message", told.message},
      {"fix", told.fix},
      {"facts", std::move(facts)},
      {"group",
       finding.group == no_id ? Data() : run.analysis.stopwatches[stopwatch].groups[finding.group].label},
      {"evidence", Members{{"reading", null_unless(reading != readings.end(), reading - readings.begin())},
                           {"start_ns", evidence.interval ? Data(evidence.interval->start) : Data()},
                           {"end_ns", evidence.interval ? Data(evidence.interval->end) : Data()},
                           {"related", id_of(run.analysis, evidence.related)}}}};
}

Members printed_data(const Analysis& analysis, const PrintedNumber& number) {
  return {{"text", number.text},
          {"line", number.label},
          {"offset", number.offset},
          {"value_ns", number.value},
          {"statistic", name_of(number.statistic)},
          {"divisor", number.divisor},
          {"unit_ns", number.unit},
          {"stated_unit_ns", number.stated_unit},
          {"explanation", wording::derivation_of(analysis, number)}};
}

Members figure_data(const Analysis& analysis, const Figure& figure) {
  return {{"text", figure.text},
          {"line", figure.label},
          {"offset", figure.number.offset},
          {"value", static_cast<double>(figure.number.value)},
          {"shape", figure.is_time ? "time" : name_of(figure.shape)},
          {"support", text_or_null(name_of(figure.support))},
          {"of", id_of(analysis, figure.of.series)},
          {"against", id_of(analysis, figure.against ? figure.against->series : no_id)},
          {"flaw", text_or_null(name_of(figure.flaw))},
          {"corrected", figure.corrected},
          {"explanation", wording::derivation_of(analysis, figure)}};
}

struct Listed {
  const RunReport* run = nullptr;
  std::size_t run_index = 0;
  StopwatchId id = 0;
  std::vector<const PrintedNumber*> printed;
  std::vector<const Figure*> figures;
};

Members stopwatch_data(const Listed& listed, bool with_readings) {
  const Analysis& analysis = listed.run->analysis;
  const Stopwatch& stopwatch = analysis.stopwatches[listed.id];
  Members members{
      {"id", stopwatch.id},
      {"run", listed.run_index},
      {"kind", name_of(stopwatch.kind)},
      {"count", stopwatch.readings.size()},
      {"verdict", name_of(stopwatch.verdict)},
      {"confidence", name_of(stopwatch.confidence)},
      {"owner", name_of(stopwatch.owner)},
      {"pairing", name_of(stopwatch.pairing)},
      {"groups", items_of(stopwatch.groups,
                          [&analysis](const verdicts::Group& group) {
                            return Members{{"label", group.label},
                                           {"verdict", name_of(group.verdict)},
                                           {"count", group.readings.size()},
                                           {"typical", reading_data(analysis, group.typical)}};
                          })},
      {"place", stopwatch.place},
      {"timer", stopwatch.timer},
      {"label", text_or_null(stopwatch.label)},
      {"dialect", name_of(stopwatch.dialect)},
      {"summary", wording::summary_of(analysis, stopwatch)},
      {"start", with_stack(*analysis.trace, stopwatch.start)},
      {"stop", with_stack(*analysis.trace, stopwatch.stop)},
      {"partner", id_of(analysis, stopwatch.partner)},
      {"findings",
       items_of(stopwatch.findings,
                [&listed](const Finding& one) { return finding_data(*listed.run, listed.id, one); })},
      {"typical", reading_data(analysis, stopwatch.typical)},
      {"printed", items_of(listed.printed,
                           [&analysis](const PrintedNumber* one) { return printed_data(analysis, *one); })},
      {"figures",
       items_of(listed.figures, [&analysis](const Figure* one) { return figure_data(analysis, *one); })}};
  if (with_readings)
    members.push_back({"readings", items_of(stopwatch.readings, [&analysis](ReadingId id) {
                         return reading_data(analysis, id);
                       })});
  return members;
}

}  // namespace

Members location_data(const Location& location) {
  return {{"file", text_or_null(location.file)},
          {"line", null_unless(location.line != 0, location.line)},
          {"function", text_or_null(location.function)},
          {"offset", location.offset},
          {"text", location.text()}};
}

void add_stopwatch_data(Document& document, const Report& report, const Options& options) {
  std::vector<Listed> all;
  for (std::size_t run = 0; run < report.runs.size(); ++run) {
    const Analysis& analysis = report.runs[run].analysis;
    const std::size_t first = all.size();
    for (StopwatchId id = 0; id < analysis.stopwatches.size(); ++id)
      all.push_back({&report.runs[run], run, id});
    for (const PrintedNumber& number : analysis.printed)
      all[first + number.stopwatch].printed.push_back(&number);
    for (const Figure& figure : analysis.figures) all[first + figure.stopwatch].figures.push_back(&figure);
  }
  document.data.push_back({"stopwatches", items_of(std::move(all), [options](const Listed& listed) {
                             return stopwatch_data(listed, options.reading_data);
                           })});
}

}  // namespace truelap::sections
