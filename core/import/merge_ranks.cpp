#include "core/import/merge_ranks.h"

#include <fmt/format.h>

#include <set>

#include "core/import/text/strings.h"
#include "core/model/text.h"
#include "core/model/trace_builder.h"

namespace truelap::importers {
namespace {

/// The merged trace's id for each id of one rank.
class IdMap {
 public:
  template <class Entity, class Add>
  IdMap(const std::vector<Entity>& entities, Add add) {
    for (const Entity& entity : entities) ids_.push_back(add(entity));
  }
  template <class Id>
  void apply(Id& id) const {
    if (id < ids_.size()) id = static_cast<Id>(ids_[id]);
  }

 private:
  std::vector<std::uint32_t> ids_;
};

template <class Entity>
std::uint32_t appended(std::vector<Entity>& entities, Entity entity) {
  entities.push_back(std::move(entity));
  return static_cast<std::uint32_t>(entities.size() - 1);
}

template <class Rows, class Adapt>
void append_rows(Rows& to, const Rows& from, Adapt adapt) {
  for (std::size_t index = 0; index < from.size(); ++index) {
    auto row = from[index];
    adapt(row);
    to.push_back(row);
  }
}

class RankMerger {
 public:
  void add(const Trace& rank, Duration shift);
  TraceBuilder builder;

 private:
  std::map<std::string, DeviceId> devices_by_uuid_;
  std::set<std::string> sources_;
  std::set<std::string> notices_;
  EventId events_ = 0;
};

void RankMerger::add(const Trace& rank, Duration shift) {
  Trace& all = builder.draft();
  const ProcessId first_process = all.processes.size();
  const IdMap processes(rank.processes, [&](Process process) {
    if (process.host.empty()) process.host = rank.info.host;
    return appended(all.processes, std::move(process));
  });
  const IdMap threads(rank.threads, [&](Thread thread) {
    processes.apply(thread.process);
    return appended(all.threads, std::move(thread));
  });
  const IdMap devices(rank.devices, [&](const Device& device) {
    const auto [known, is_new] = devices_by_uuid_.try_emplace(device.uuid, all.devices.size());
    return is_new || device.uuid.empty() ? appended(all.devices, device) : known->second;
  });
  const IdMap streams(rank.streams, [&](Stream stream) {
    processes.apply(stream.process);
    devices.apply(stream.device);
    return appended(all.streams, stream);
  });
  const IdMap names(rank.names, [&](const std::string& name) { return builder.name(name); });
  const IdMap works(rank.works, [&](Work work) {
    names.apply(work.name);
    return builder.work(work);
  });
  const IdMap apis(rank.apis, [&](const Api& api) { return builder.api(api); });
  const IdMap clocks(rank.clocks, [&](const HostClock& clock) { return builder.clock(clock); });
  const IdMap frames(rank.frames, [&](const Frame& frame) { return builder.frame(frame); });
  const IdMap sites(rank.sites, [&](Site site) {
    for (FrameId& frame : site.frames) frames.apply(frame);
    return builder.site(site);
  });

  const CallId first_call = all.calls.size();
  const auto move_call = [first_call](CallId& call) { call += call == no_id ? 0 : first_call; };
  const auto move_event = [this, first = events_](EventId& event) {
    if (event != no_id) events_ = std::max(events_, (event += first) + 1);
  };
  const auto move_span = [shift](auto& row) {
    row.start += shift;
    row.end += shift;
  };
  append_rows(all.calls, rank.calls, [&](Call& row) {
    move_span(row);
    threads.apply(row.thread);
    apis.apply(row.api);
    streams.apply(row.stream);
    move_event(row.event);
    sites.apply(row.site);
  });
  append_rows(all.operations, rank.operations, [&](Operation& row) {
    move_span(row);
    move_call(row.call);
    streams.apply(row.stream);
    works.apply(row.work);
  });
  append_rows(all.elapsed_times, rank.elapsed_times, [&](ElapsedTime& row) {
    move_call(row.call);
    move_event(row.start);
    move_event(row.stop);
  });
  append_rows(all.event_stamps, rank.event_stamps, [&](EventStamp& row) {
    move_call(row.call);
    move_event(row.event);
    row.time += shift;
  });
  append_rows(all.subtractions, rank.subtractions, [&](Subtraction& row) {
    row.start += all.clock_reads.size();
    row.stop += all.clock_reads.size();
    sites.apply(row.site);
  });
  append_rows(all.task_switches, rank.task_switches, [&](TaskSwitch& row) {
    row.time += shift;
    threads.apply(row.thread);
  });
  append_rows(all.samples, rank.samples, [&](Sample& row) {
    row.time += shift;
    threads.apply(row.thread);
    sites.apply(row.site);
  });
  all.source_lines.insert(all.source_lines.end(), rank.source_lines.begin(), rank.source_lines.end());
  append_rows(all.clock_reads, rank.clock_reads, [&](ClockRead& row) {
    row.time += shift;
    threads.apply(row.thread);
    clocks.apply(row.clock);
    sites.apply(row.site);
  });
  append_rows(all.allocations, rank.allocations, [&](Allocation& row) {
    row.start += shift;
    if (row.end != latest_time) row.end += shift;
    processes.apply(row.process);
  });
  append_rows(all.migrations, rank.migrations, [&](Migration& row) {
    move_span(row);
    processes.apply(row.process);
    devices.apply(row.device);
  });
  for (CallCost cost : rank.call_costs) {
    apis.apply(cost.api);
    all.call_costs.push_back(cost);
  }
  append_rows(all.overheads, rank.overheads, [&](Overhead& row) {
    move_span(row);
    threads.apply(row.thread);
  });
  append_rows(all.ranges, rank.ranges, [&](Range& row) {
    move_span(row);
    threads.apply(row.thread);
    names.apply(row.name);
  });
  append_rows(all.conditions, rank.conditions, [&](Condition& row) {
    row.time += shift;
    devices.apply(row.device);
  });
  append_rows(all.output, rank.output, [&](OutputChunk& row) { row.time += shift; });
  append_rows(all.summaries, rank.summaries, [&](KernelSummary& row) {
    works.apply(row.work);
    devices.apply(row.device);
  });

  for (Gap gap : rank.gaps) {
    for (Time* time : {&gap.interval.start, &gap.interval.end}) {
      if (earliest_time < *time && *time < latest_time)
        *time = std::clamp(*time + shift, earliest_time, latest_time);
    }
    // A gap in every process of one rank says nothing of the others.
    const bool is_everywhere = gap.process == no_id;
    processes.apply(gap.process);
    if (!is_everywhere || rank.processes.empty()) all.gaps.push_back(gap);
    for (gap.process = first_process; is_everywhere && gap.process < all.processes.size(); ++gap.process) {
      all.gaps.push_back(gap);
      gap.records = 0;
    }
  }
  for (const SourceFile& source : rank.sources) {
    if (sources_.insert(source.path).second) all.sources.push_back(source);
  }
  for (const Notice& notice : rank.notices) {
    if (notices_.insert(notice.message).second) all.notices.push_back(notice);
  }
}

Duration shift_of(const Trace& rank, const Trace& first) {
  return Duration{rank.info.unix_ns_at_zero.value_or(0) - first.info.unix_ns_at_zero.value_or(0)};
}

std::vector<Interval> all_reduces(const Trace& trace) {
  std::vector<bool> is_all_reduce(trace.names.size());
  for (NameId id = 0; id < trace.names.size(); ++id) {
    is_all_reduce[id] = contains(trace.names[id], "nccl") && contains(trace.names[id], "AllReduce");
  }
  std::vector<Interval> found;
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    if (is_all_reduce[trace.work_of(id).name]) found.push_back(trace.operations[id].interval());
  }
  return found;
}

/// No rank can finish an all-reduce before every other has begun it, which bounds each clock's error. Nothing
/// if the ranks' all-reduces cannot be paired off.
std::optional<Duration> clock_error_bound(const std::vector<const Trace*>& ranks) {
  const std::vector<Interval> reference = all_reduces(*ranks[0]);
  Duration bound{};
  for (std::size_t rank = 1; rank < ranks.size(); ++rank) {
    const std::vector<Interval> own = all_reduces(*ranks[rank]);
    if (own.empty() || own.size() != reference.size()) return std::nullopt;
    const Duration shift = shift_of(*ranks[rank], *ranks[0]);
    Duration least = Duration::min();
    Duration most = Duration::max();
    for (std::size_t index = 0; index < own.size(); ++index) {
      least = std::max(least, reference[index].start - (own[index].end + shift));
      most = std::min(most, reference[index].end - (own[index].start + shift));
    }
    if (least > most) return std::nullopt;
    bound = std::max({bound, abs(least), abs(most)});
  }
  return bound;
}

std::string describe_alignment(const std::vector<const Trace*>& ranks) {
  std::set<std::string> hosts;
  for (const Trace* rank : ranks) hosts.insert(rank->info.host);
  const std::string merged = fmt::format("Merged from {} files by wall-clock time", ranks.size());
  const char* const unaffected = "Durations and ledgers within a rank are not affected.";
  if (hosts.size() == 1 && !hosts.contains("")) {
    return fmt::format(
        "{} on one host, so the ranks line up unless its clock was set between their starts. {}", merged,
        unaffected);
  }
  const std::string where =
      hosts.contains("") ? "hosts that the files do not name" : fmt::format("{} hosts", hosts.size());
  if (const std::optional<Duration> bound = clock_error_bound(ranks)) {
    return fmt::format(
        "{} on {}. If the ranks' NCCL all-reduces are the same ones, each clock is within {} of the "
        "first file's. {}",
        merged, where, format_duration(*bound), unaffected);
  }
  return fmt::format(
      "{} on {}. The offset between their clocks was not measured: expect microseconds under PTP, "
      "milliseconds under NTP, and any amount without either. {}",
      merged, where, unaffected);
}

}  // namespace

std::shared_ptr<const Trace> merge_ranks(const std::vector<const Trace*>& ranks) {
  RankMerger merger;
  Trace& all = merger.builder.draft();
  all.info = ranks[0]->info;
  for (const Trace* rank : ranks) {
    merger.add(*rank, shift_of(*rank, *ranks[0]));
    all.info.complete &= rank->info.complete;
    all.info.synthetic |= rank->info.synthetic;
    if (all.info.exit_code == 0) {
      all.info.exit_code = rank->info.exit_code;
      all.info.signal = rank->info.signal;
    }
    std::erase_if(all.info.environment, [&own = rank->info.environment](const auto& variable) {
      return std::find(own.begin(), own.end(), variable) == own.end();
    });
  }
  std::stable_sort(all.output.begin(), all.output.end(),
                   [](const auto& a, const auto& b) { return a.time < b.time; });
  all.notices.push_back({"merged-ranks", describe_alignment(ranks)});
  return std::move(merger.builder).finish();
}

}  // namespace truelap::importers
