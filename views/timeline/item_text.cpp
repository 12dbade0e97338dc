#include "views/timeline/item_text.h"

#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"
#include "core/wording/stopwatches.h"
#include "views/common/qt_text.h"
#include "views/common/theme.h"

namespace truelap::views {
namespace {

constexpr std::array<const char*, 3> overhead_names{"Tracer", "Lazy loading or JIT", "Launch queue full"};
constexpr qsizetype longest_tooltip_title = 400;

class Tooltip {
 public:
  explicit Tooltip(std::string_view title)
      : text_("<b>" + plain(title).left(longest_tooltip_title).toHtmlEscaped() + "</b><table>") {}

  void add(std::string_view name, std::string_view value) {
    text_ += formatted(
        "<tr><td style='color:{}; padding-right:10px'><nobr>{}</nobr></td><td><nobr>{}</nobr></td></tr>",
        theme().muted.name().toStdString(), escaped(name), escaped(printable(value)));
  }
  void add(Interval interval) {
    add("Start", format_exact(interval.start.time_since_epoch()));
    add("Length", format_exact(interval.length()));
  }
  QString text() const { return text_ + "</table>"; }

 private:
  QString text_;
};

std::string shape_text(const std::array<std::uint32_t, 3>& shape) {
  return fmt::format("{} × {} × {}", shape[0], shape[1], shape[2]);
}

QString operation_tooltip(const index::Timeline& timeline, OperationId id) {
  const Trace& trace = *timeline.trace;
  const Operation operation = trace.operations[id];
  const Work& work = trace.works[operation.work];
  Tooltip tip(timeline.names[work.name]);
  tip.add(operation.interval());
  if (work.grid[0] != 0) {
    tip.add("Grid", shape_text(work.grid));
    tip.add("Block", shape_text(work.block));
  }
  if (work.registers != 0) tip.add("Registers", std::to_string(work.registers));
  if (work.bytes != 0)
    tip.add(is_kernel_time(work.kind) ? "Shared memory" : "Size", counted(work.bytes, "byte", "bytes"));
  if (operation.call != no_id) {
    const Call call = trace.calls[operation.call];
    tip.add("Submitted by", trace.apis[call.api].name);
    tip.add("Call to start", format_duration(operation.start - call.start));
  }
  return tip.text();
}

QString call_tooltip(const Trace& trace, CallId id) {
  const Call call = trace.calls[id];
  Tooltip tip(trace.apis[call.api].name);
  tip.add(call.interval());
  if (call.stream != no_id) tip.add("Stream", std::to_string(trace.streams[call.stream].number));
  if (call.result != 0) tip.add("Returned", fmt::format("error {}", call.result));
  if ((call.flags & call_flag::captured) != 0) tip.add("Ran", "no: it went into a stream capture");
  return tip.text();
}

QString reading_tooltip(const Analysis& analysis, ReadingId id) {
  const Reading& reading = analysis.readings[id];
  const Stopwatch& stopwatch = analysis.stopwatches[reading.stopwatch];
  Tooltip tip(fmt::format("{}, {}", stopwatch.place, stopwatch.timer));
  tip.add("Read", reading.failed ? "failed" : format_exact(reading.value));
  tip.add("Verdict", name_of(reading.verdict));
  tip.add("Start", fmt::format("{} ({})", format_exact(reading.window.start.time_since_epoch()),
                               name_of(reading.window_basis)));
  if (!reading.start_bounds.empty())
    tip.add("Start known within", format_duration(reading.start_bounds.length()));
  for (const TermInfo& term : all_terms) {
    if (reading.ledger[term.term] != 0ns) tip.add(term.name, format_duration(reading.ledger[term.term]));
  }
  if (reading.missed != 0ns) tip.add("missed", format_duration(reading.missed));
  return tip.text();
}

QString segment_tooltip(const ReadingDetail& detail, Time time) {
  const auto found =
      std::partition_point(detail.segments.begin(), detail.segments.end(),
                           [time](const Segment& segment) { return segment.interval.end <= time; });
  if (found == detail.segments.end() || found->interval.start > time) return {};
  const TermInfo& term = all_terms[static_cast<std::size_t>(found->term)];
  Tooltip tip(fmt::format("{}: {}", term.name, term.meaning));
  tip.add(found->interval);
  return tip.text();
}

QString condition_tooltip(const index::Timeline& timeline, DeviceId device, Time time) {
  const Conditions& conditions = timeline.trace->conditions;
  const std::vector<std::uint32_t>& ids = timeline.conditions[device];
  const auto after = std::partition_point(ids.begin(), ids.end(),
                                          [&](std::uint32_t id) { return conditions[id].time <= time; });
  if (after == ids.begin()) return {};
  const Condition sample = conditions[after[-1]];
  Tooltip tip("Sampled at " + format_duration(sample.time.time_since_epoch()));
  const auto add = [&tip](const char* name, std::int32_t value, int per_unit, const char* unit) {
    tip.add(name, value < 0 ? "unavailable" : fmt::format("{} {}", value / per_unit, unit));
  };
  add("SM clock", sample.sm_mhz, 1, "MHz");
  add("Memory clock", sample.memory_mhz, 1, "MHz");
  add("Power", sample.milliwatts, 1000, "W");
  add("Temperature", sample.celsius, 1, "°C");
  add("Other processes", sample.other_processes, 1, "");
  if (sample.throttle_reasons > 0) tip.add("Throttle reasons", fmt::format("{:#x}", sample.throttle_reasons));
  return tip.text();
}

QString activity_label(const TimelineScene& scene, index::Mark mark, std::uint32_t id) {
  const spans::Spans& spans = scene.analysis->spans();
  const index::ActivityLanes::Source source = scene.run->lanes.source(mark, id);
  if (mark == index::Mark::sample) {
    return plain(spans.sites->is_library_frame(source.row)
                     ? spans.trace().frames[source.row].function
                     : wording::label_of(blame::cite(spans, {source.row})));
  }
  if (mark == index::Mark::gap) {
    const blame::IdleGap& gap = scene.run->activity.gaps[source.row];
    const std::string line = wording::label_of(cite(spans, gap.place));
    std::string label = line.empty() || gap.cause == blame::Cause::launches
                            ? std::string(name_of(gap.cause))
                            : fmt::format("{}  ·  {}", line, name_of(gap.cause));
    // Gaps that follow one another closely are one bar, which then lies over some work.
    const double share = 100.0 * ns(gap.idle) / ns(std::max(1ns, gap.interval.length()));
    return plain(share < 95 ? fmt::format("{}, idle for {:.0f}%", label, share) : label);
  }
  const steps::Step& step =
      std::ranges::find(scene.run->profile.processes, source.owner, &blame::Profile::process)
          ->each_step[source.row];
  return formatted("Step {}  ·  {}{}", source.row + 1, format_duration(step.interval.length()),
                   step.pace == steps::Pace::typical   ? ""
                   : step.pace == steps::Pace::warm_up ? ", warm-up"
                                                       : ", slow");
}

}  // namespace

QString label_of(const TimelineScene& scene, index::Mark mark, std::uint32_t id) {
  const Trace& trace = *scene.timeline->trace;
  if (index::is_activity(mark)) return activity_label(scene, mark, id);
  if (index::is_operation(mark))
    return plain(
        wording::readable_name(scene.timeline->names[trace.works[scene.timeline->work_of(id)].name]));
  if (index::is_call(mark)) return plain(trace.apis[scene.timeline->api_of(id)].name);
  if (mark == index::Mark::range) return plain(scene.timeline->names[trace.ranges[id].name]);
  if (mark == index::Mark::migration) return plain(wording::describe_migration(trace, trace.migrations[id]));
  if (mark == index::Mark::overhead)
    return overhead_names[static_cast<std::size_t>(trace.overheads[id].kind)];
  const Reading& reading = scene.analysis->readings[id];
  return formatted("{}  ·  {}", reading.failed ? "failed" : format_duration(reading.value),
                   printable(wording::place_in_words(scene.analysis->stopwatches[reading.stopwatch])));
}

std::uint64_t label_key(const TimelineScene& scene, index::Mark mark, std::uint32_t id) {
  const Trace& trace = *scene.timeline->trace;
  std::uint64_t key = id;
  if (index::is_operation(mark)) key = trace.works[scene.timeline->work_of(id)].name;
  if (index::is_call(mark)) key = scene.timeline->api_of(id);
  if (mark == index::Mark::sample) key = scene.run->lanes.source(mark, id).row;
  if (mark == index::Mark::range) key = trace.ranges[id].name;
  if (mark == index::Mark::overhead) key = static_cast<std::uint64_t>(trace.overheads[id].kind);
  return key * index::mark_count + static_cast<std::uint64_t>(mark);
}

QString tooltip_of(const TimelineScene& scene, const index::Item& item) {
  if (index::is_operation(item.mark)) return operation_tooltip(*scene.timeline, item.id);
  if (index::is_call(item.mark)) return call_tooltip(*scene.timeline->trace, item.id);
  if (index::is_reading(item.mark)) return reading_tooltip(*scene.analysis, item.id);
  Tooltip tip(label_of(scene, item.mark, item.id).toStdString());
  tip.add(item.interval);
  return tip.text();
}

QString tooltip_at(const TimelineScene& scene, QPointF point) {
  if (const std::optional<index::Item> item = scene.item_at(point)) return tooltip_of(scene, *item);
  const PlacedRow* row = scene.row_at(static_cast<int>(point.y()));
  if (point.x() < TimelineScene::titles_width) {
    if (row == nullptr) return {};
    const bool group = row->row->kind == index::RowKind::group;
    return plain_tooltip(plain(row->row->title) +
                         (group ? "\nClick to collapse or expand" : "\nClick to pin or unpin"));
  }
  const Time time = scene.time_of(point.x());
  if (row != nullptr && row->row->kind == index::RowKind::condition)
    return condition_tooltip(*scene.timeline, row->row->owner, time);
  return scene.detail == nullptr ? QString() : segment_tooltip(*scene.detail, time);
}

}  // namespace truelap::views
