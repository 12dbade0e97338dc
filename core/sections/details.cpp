#include "core/sections/details.h"

#include <fmt/format.h>

#include "core/analysis/work/card.h"
#include "core/sections/profile_data.h"
#include "core/statistics/quantile.h"
#include "core/wording/kernel_names.h"
#include "core/wording/phrases.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

constexpr std::size_t most_library_frames = 6, longest_full_name = 2000;

Table times_of(Interval interval) {
  return {{{"Fact"}, {"Value"}},
          {{"Start", format_exact(interval.start.time_since_epoch())}, {"Length", interval.length()}}};
}

/// `length_of(row)` is absent for a row of another kind.
template <class LengthOf>
void add_place(Table& facts, std::uint32_t id, std::uint32_t rows, LengthOf length_of) {
  const Duration own = length_of(id).value_or(0ns);
  std::vector<Duration> lengths;
  std::size_t earlier = 0, longer = 0;
  constexpr std::uint32_t most_rows = 4'000'000;  // A tenth of a second's reading.
  const std::uint32_t count = std::min(rows, most_rows),
                      first = std::min(id - std::min(id, count / 2), rows - count);
  for (std::uint32_t row = first; row < first + count; ++row) {
    const std::optional<Duration> length = length_of(row);
    if (!length) continue;
    lengths.push_back(*length);
    earlier += row < id;
    longer += *length > own;
  }
  facts.rows.push_back({count < rows ? "Of its kind, near it" : "Of its kind",
                        fmt::format("{} of {}", grouped(earlier + 1), grouped(lengths.size()))});
  if (lengths.size() < 2) return;
  facts.rows.push_back({"Their median", statistics::quantile(lengths, 50)});
  facts.rows.push_back({"Longer ones", longer == 0 ? "none" : grouped(longer)});
}

void add_stack(Section& section, const spans::Spans& spans, SiteId site) {
  if (site == no_id) return;
  Section stack{"Stack, innermost first"};
  const std::span<const FrameId> inner = spans.sites->library_frames(site),
                                 user = spans.sites->user_frames(site);
  for (const FrameId frame : inner.last(std::min(inner.size(), most_library_frames))) {
    const Location at = spans.sites->location_of(frame);
    stack.blocks.emplace_back(
        Paragraph{.text = at.line == 0 ? at.text() : at.function + ", " + at.text(), .is_aside = true});
  }
  for (auto frame = user.rbegin(); frame != user.rend(); ++frame) {
    const blame::Citation line = blame::cite(spans, {spans.sites->line_of(*frame)});
    const Location at = line.at.value_or(Location{});
    if (at.line == 0)
      stack.blocks.emplace_back(Paragraph{at.text()});
    else
      stack.blocks.emplace_back(Paragraph{.text = line.source.empty() ? at.function : line.source,
                                          .links = {{at.text(), Link::To::source, at.line, at.file}}});
  }
  section.blocks.emplace_back(std::move(stack));
}

void add_work(Table& facts, const Trace& trace, const Operation& operation) {
  const Work& work = trace.works[operation.work];
  const auto sides = [](const std::array<std::uint32_t, 3>& shape) {
    return fmt::format("{} × {} × {}", shape[0], shape[1], shape[2]);
  };
  if (work.grid[0] != 0)
    facts.rows.insert(facts.rows.end(), {{"Grid", sides(work.grid)}, {"Block", sides(work.block)}});
  if (work.registers != 0)
    facts.rows.insert(facts.rows.end(), {{"Registers", std::to_string(work.registers)},
                                         {"Shared memory", counted(work.bytes, "byte", "bytes")}});
  if (const auto occupancy =
          occupancy_of(work, work::card_of(trace.devices[trace.streams[operation.stream].device])))
    facts.rows.push_back({"Occupancy", fmt::format("{:.0f}% in theory", 100 * *occupancy)});
  if (work.graph_kernels > 0) facts.rows.push_back({"Kernels in it", grouped(work.graph_kernels)});
  if (work.is_debug_build) facts.rows.push_back({"Built with", "-G"});
  if (is_kernel_time(work.kind)) return;
  facts.rows.push_back({"Size", counted(work.bytes, "byte", "bytes")});
  facts.rows.push_back({"Rate", format_amount(static_cast<double>(work.bytes) * 1e9 /
                                                  ns(std::max(1ns, operation.interval().length())),
                                              "B/s")});
  if (work.memory != HostMemory::unknown) facts.rows.push_back({"Host memory", name_of(work.memory)});
}

}  // namespace

SiteId users_site(const spans::Spans& spans, CallId call) {
  if (call == no_id) return no_id;
  const Call own = spans.trace().calls[call];
  const std::span<const FrameId> frames = spans.sites->user_frames(own.site);
  if (!frames.empty() && !spans.sites->is_library_frame(frames.back())) return own.site;
  return blame::HostTime(spans, spans.trace().threads[own.thread].process, own.start).site_of(call);
}

std::optional<Link> link_to_source(const spans::Spans& spans, SiteId site) {
  const std::span<const FrameId> frames = spans.sites->user_frames(site);
  const Location at = frames.empty() ? Location{} : spans.sites->location_of(frames.back());
  return at.line == 0 ? std::nullopt : std::optional(Link{at.text(), Link::To::source, at.line, at.file});
}

Section operation_details(const spans::Spans& spans, OperationId id) {
  const Trace& trace = spans.trace();
  const Operation operation = trace.operations[id];
  const std::string name = demangle(trace.names[trace.works[operation.work].name]);
  Table facts = times_of(operation.interval());
  add_work(facts, trace, operation);
  facts.rows.push_back({"Stream", std::to_string(trace.streams[operation.stream].number)});
  if (operation.call != no_id) {
    const Call call = trace.calls[operation.call];
    facts.rows.insert(facts.rows.end(), {{"Submitted by", trace.apis[call.api].name},
                                         {"Queued for", operation.start - call.start}});
  }
  add_place(facts, id, trace.operations.size(), [&](OperationId row) {
    return trace.operations[row].work == operation.work
               ? std::optional(trace.operations[row].interval().length())
               : std::nullopt;
  });
  Section section{wording::readable_name(name), {std::move(facts)}};
  add_stack(section, spans, users_site(spans, operation.call));
  if (name != section.title)
    section.blocks.emplace_back(
        Section{"Full name", {Paragraph{.text = shortened(name, longest_full_name), .is_aside = true}}});
  return section;
}

Section call_details(const spans::Spans& spans, CallId id) {
  const Trace& trace = spans.trace();
  const Call call = trace.calls[id];
  Table facts = times_of(call.interval());
  if (call.stream != no_id)
    facts.rows.push_back({"Stream", std::to_string(trace.streams[call.stream].number)});
  if (call.result != 0) facts.rows.push_back({"Returned", wording::error_text(call.result)});
  if ((call.flags & call_flag::captured) != 0)
    facts.rows.push_back({"Ran", "no: it went into a stream capture"});
  add_place(facts, id, trace.calls.size(), [&](CallId row) {
    const bool is_alike = trace.calls[row].api == call.api && trace.calls[row].site == call.site;
    return is_alike ? std::optional(trace.calls[row].interval().length()) : std::nullopt;
  });
  Section section{trace.apis[call.api].name, {std::move(facts)}};
  add_stack(section, spans, users_site(spans, id));
  return section;
}

Section gap_details(const spans::Spans& spans, const blame::IdleGap& gap) {
  Table facts = times_of(gap.interval);
  facts.rows.insert(facts.rows.end(), {{"GPU idle for", gap.idle}, {"Cause", name_of(gap.cause)}});
  const std::string place = wording::place_of(cite(spans, gap.place));
  Section section{place.empty() ? "The GPU waits" : "The GPU waits: " + place, {std::move(facts)}};
  add_stack(section, spans, gap.site);
  return section;
}

Section interval_details(const spans::Spans& spans, std::string name, Interval interval, SiteId site) {
  Section section{std::move(name), {times_of(interval)}};
  add_stack(section, spans, site);
  return section;
}

}  // namespace truelap::sections
