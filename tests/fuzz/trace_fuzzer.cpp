// A capture with right checksums can hold any trace that `validate` accepts. This builds such traces
// directly, and runs the analysis and the writers on them.

#include <array>
#include <sstream>

#include "core/exports/exports.h"
#include "core/import/join.h"
#include "core/model/error.h"
#include "core/model/trace_builder.h"
#include "core/report/redact.h"
#include "core/sections/sections.h"
#include "core/writers/writers.h"
#include "tests/fuzz/fuzzing.h"

namespace truelap {
namespace {

/// Does with a capture all that a command might.
void report_every_way(const Capture& capture) {
  const report::Report report = report::make_report(capture);
  std::ostringstream out;
  const document::Document document =
      sections::report_document(report, {sections::Depth::charts, true, true});
  writers::write_text(out, document);
  for (const auto write :
       {writers::write_json, writers::write_csv, writers::write_markdown, writers::write_html})
    write(out, document);
  exports::write_perfetto(out, report);
  if (report.profile && !report.profile->processes.empty())
    writers::write_text(
        out, sections::profile_document(report.runs[report.profiled_run].trace(), *report.profile));
}

void add_entities(Trace& trace, Choices& choose) {
  trace.info.kind = static_cast<RunKind>(choose.id(5));
  trace.info.unix_ns_at_zero = ns(choose.length());
  trace.processes = {{.pid = 1, .rank = choose.byte()}, {.pid = 2}};
  trace.threads = {{0, 1}, {0, 2}, {1, 3}};
  trace.devices = {{.name = "a", .sm_count = choose.byte()}, {.name = "b"}};
  for (std::uint8_t kind = 0; kind < 5; ++kind)
    trace.streams.push_back({kind / 4U, kind / 4U, 1, kind, StreamKind{kind}});
  trace.names = {"", "_Z1kIiEvv", "ncclAllReduce"};
  for (std::uint8_t kind = 0; kind < 4; ++kind)
    trace.works.push_back({WorkKind{kind}, kind % 3U, {kind, 1, 1}});
  for (std::uint8_t kind = 0; ApiKind{kind} <= ApiKind::stream_hold; ++kind)
    trace.apis.push_back({"call", ApiKind{kind}});
  for (std::uint8_t kind = 0; kind < 4; ++kind)
    trace.clocks.push_back({"clock", "", ClockKind{kind}, Duration{1 << choose.id(31)}});
  trace.frames = {
      {.function = "main", .file = "a.cu", .line = 1}, {FrameKind::python, "f", "a.py", UINT32_MAX}, {}};
  trace.sites = {{}, {{0}}, {{1, 0}}, {{2, 2, 1}}};
}

void add_row(Trace& t, Choices& choose) {
  const auto [start, end] = choose.interval();
  const std::uint32_t thread = choose.id(t.threads.size());
  const auto event = [&choose] { return std::array<EventId, 5>{0, 1, 2, no_id - 1, no_id}[choose.id(5)]; };
  switch (choose.id(t.calls.empty() ? 11 : 13)) {
    case 0:
      t.calls.push_back({start, end, thread, ApiId(choose.id(t.apis.size())),
                         std::uint16_t(choose.byte() / 250 * 600), choose.id_or_none(t.streams.size()),
                         event(), choose.id_or_none(t.sites.size()), std::uint8_t(choose.byte() / 32)});
      break;
    case 1:
      t.operations.push_back({start, end, choose.id_or_none(t.calls.size()), choose.id(t.streams.size()),
                              choose.id(t.works.size())});
      break;
    case 2:
      t.clock_reads.push_back(
          {start, choose.byte() < 200 ? start.time_since_epoch() : choose.length() * (choose.byte() - 128),
           thread, ClockId(choose.id(t.clocks.size())), choose.id_or_none(t.sites.size()),
           choose.byte() / 200U});
      break;
    case 3: t.overheads.push_back({start, end, thread, OverheadKind(choose.id(3))}); break;
    case 4: t.ranges.push_back({start, end, thread, choose.id(t.names.size())}); break;
    case 5:
      t.conditions.push_back(
          {start, choose.id(2), choose.byte() * 8'000'000 - 1, -1, choose.byte(), -1, -1, choose.byte() - 1});
      break;
    case 6:
      t.gaps.push_back({GapKind(choose.id(2)), {start, end}, choose.id_or_none(2), choose.byte()});
      break;
    case 7: t.output.push_back({start, false, std::to_string(ns(end - start) / 1e6) + " ms\n"}); break;
    case 8:
      t.summaries.push_back({choose.id(t.works.size()),
                             choose.id_or_none(2),
                             choose.byte(),
                             end - start,
                             {{"Elapsed Cycles", "cycle", static_cast<double>(ns(choose.length()))}}});
      break;
    case 9:
      t.task_switches.push_back({start, thread, choose.id(3)});
      t.samples.push_back({end, thread, choose.id(t.sites.size()), 1us * choose.byte(), choose.byte() > 200});
      break;
    case 10:
      if (t.clock_reads.empty()) break;
      t.subtractions.push_back({choose.id(t.clock_reads.size()), choose.id(t.clock_reads.size()),
                                choose.id_or_none(t.sites.size())});
      break;
    case 11: t.event_stamps.push_back({choose.id(t.calls.size()), event(), start}); break;
    default:
      t.elapsed_times.push_back({choose.id(t.calls.size()), event(), event(), choose.byte() * 0x0101'0101U});
  }
}

}  // namespace
}  // namespace truelap

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truelap;
  Choices choose(data, size);
  try {
    std::vector<Capture> files;
    while (!choose.empty() && files.size() < 4) {
      TraceBuilder builder;
      add_entities(builder.draft(), choose);
      while (!choose.empty() && choose.byte() != 255) add_row(builder.draft(), choose);
      files.push_back({{std::move(builder).finish()}});
    }
    const Capture capture = importers::join_captures(files);
    report_every_way(size % 8 == 0 ? report::redacted(capture) : capture);
  } catch (const Error&) {
  }
  return 0;
}
