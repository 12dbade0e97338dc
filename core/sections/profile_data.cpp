#include "core/sections/profile_data.h"

#include <fmt/format.h>

#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

Members joined(Members first, const Members& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Members charge_data(const blame::Charge& charge) {
  return joined(citation_data(charge.line),
                {{"cause", name_of(charge.cause)},
                 {"ns_per_step", charge.idle},
                 {"predicted_step_ns", charge.predicted},
                 {"calls_per_step", charge.calls},
                 {"running", charge.is_running},
                 {"inner", null_unless(charge.inner.at.has_value(), citation_data(charge.inner))},
                 {"library_function", text_or_null(charge.library)},
                 {"library_place", charge.library_line ? Data(charge.library_line->text()) : Data()},
                 {"message", wording::reason_of(charge, true)}});
}

Members usage_data(const blame::Usage& usage) {
  Members members =
      joined(citation_data(usage.line), {{"ns_per_step", usage.time}, {"count_per_step", usage.count}});
  if (usage.name.empty()) return members;
  return joined(members, {{"name", usage.name},
                          {"readable_name", wording::readable_name(usage.name)},
                          {"host_memory", text_or_null(name_of(usage.memory))},
                          {"bytes_per_step", null_unless(usage.bytes > 0, usage.bytes)}});
}

Data slow_data(const blame::Profile& profile) {
  if (!profile.slow) return {};
  return Members{{"count", profile.slow->count},
                 {"period", null_unless(profile.slow_period > 0, profile.slow_period)},
                 {"extra_ns", profile.slow->length},
                 {"extra_busy_ns", profile.slow->busy},
                 {"charges", items_of(profile.slow->charges, charge_data)},
                 {"message", wording::slow_steps_in_words(profile)}};
}

Members process_data(const Trace& trace, const blame::Profile& profile) {
  const blame::Breakdown& typical = profile.typical;
  Members terms;
  for (const TermInfo& info : all_terms) {
    if (profile.ledger[info.term] != 0ns)
      terms.push_back({std::string(info.name), profile.ledger[info.term]});
  }
  return {
      {"headline", wording::headline_of(profile)},
      {"pid", trace.processes[profile.process].pid},
      {"rank", trace.processes[profile.process].rank},
      {"start_ns", profile.interval.start},
      {"end_ns", profile.interval.end},
      {"work_goes_on_until_ns", profile.work_goes_on_until},
      {"steps", Members{{"count", profile.steps},
                        {"warm_up", profile.warm_up_steps},
                        {"warm_up_ns", profile.warm_up},
                        {"typical_ns", typical.length},
                        {"busy_ns", typical.busy},
                        {"queued_gaps_ns", typical.queued},
                        {"tracer_ns", typical.tracer},
                        {"unrecorded_ns", typical.unrecorded},
                        {"unexplained_ns", typical.unexplained},
                        {"terms", std::move(terms)}}},
      {"charges", items_of(typical.charges, charge_data)},
      {"slow", slow_data(profile)},
      {"outside", !profile.outside ? Data()
                                   : Members{{"length_ns", profile.outside->length},
                                             {"busy_ns", profile.outside->busy},
                                             {"charges", items_of(profile.outside->charges, charge_data)}}},
      {"lines", items_of(typical.usages.lines, usage_data)},
      {"kernels", items_of(typical.usages.kernels, usage_data)},
      {"copies", items_of(typical.usages.copies, usage_data)}};
}

}  // namespace

std::string_view name_of(HostMemory memory) {
  constexpr std::array names{"", "pageable", "pinned"};
  return names[static_cast<std::size_t>(memory)];
}

Members citation_data(const blame::Citation& citation) {
  const Location at = citation.at.value_or(Location{});
  return {{"file", text_or_null(at.file)},
          {"line", null_unless(at.line != 0, at.line)},
          {"function", text_or_null(at.function)},
          {"place", text_or_null(wording::place_of(citation))},
          {"source", text_or_null(citation.source)}};
}

Members profile_data(const Trace& trace, const blame::RunProfile& run) {
  const auto collective = [&trace](const blame::Collective& one) {
    return joined(citation_data(one.line),
                  {{"rank", trace.processes[one.process].rank},
                   {"count", one.count},
                   {"typical_ns", one.length},
                   {"waiting_ns", one.waiting},
                   {"late_rank", one.late == no_id ? Data() : Data(trace.processes[one.late].rank)},
                   {"late_from", null_unless(one.late_from.at.has_value(), citation_data(one.late_from))}});
  };
  const auto process = [&trace](const blame::Profile& one) { return process_data(trace, one); };
  return joined(process(run.processes.front()),
                {{"processes", run.processes.size() > 1 ? items_of(run.processes, process) : Items{}},
                 {"collectives", items_of(run.collectives, collective)}});
}

Items each_step_data(const Trace& trace, const blame::RunProfile& run) {
  using Step = std::pair<const blame::Profile*, std::size_t>;
  std::vector<Step> all;
  for (const blame::Profile& profile : run.processes) {
    for (std::size_t index = 0; index < profile.each_step.size(); ++index) all.emplace_back(&profile, index);
  }
  return items_of(std::move(all), [&trace](const Step& one) {
    constexpr std::array paces{"warm-up", "typical", "odd", "slow"};
    const steps::Step& step = one.first->each_step[one.second];
    return Members{{"pid", trace.processes[one.first->process].pid},
                   {"rank", trace.processes[one.first->process].rank},
                   {"step", one.second},
                   {"start_ns", step.interval.start},
                   {"length_ns", step.interval.length()},
                   {"pace", paces[static_cast<std::size_t>(step.pace)]}};
  });
}

Records profile_records(const Trace& trace, const blame::RunProfile& run) {
  return {
      {"process", "record", "place", "source", "what", "ns_per_step", "count_per_step", "predicted_step_ns"},
      [&trace, &run](const auto& add) {
        for (const blame::Profile& profile : run.processes) {
          const auto row = [&](const char* kind, const blame::Citation& line, std::string_view what,
                               Duration time, double count, std::optional<Duration> predicted = {}) {
            add({wording::name_of_process(trace, profile.process), kind, wording::place_of(line), line.source,
                 std::string(what), std::to_string(ns(time)), count > 0 ? fmt::format("{:.6g}", count) : "",
                 predicted ? std::to_string(ns(*predicted)) : ""});
          };
          row(profile.steps > 0 ? "step" : "range", {}, "", profile.typical.length, 0);
          row("busy", {}, "", profile.typical.busy, 0);
          for (const blame::Charge& one : profile.typical.charges)
            row("charge", one.line, name_of(one.cause), one.idle, one.calls, one.predicted);
          if (profile.slow) {
            const double rate = 1.0 * profile.slow->count / (profile.steps - profile.warm_up_steps);
            for (const blame::Charge& one : profile.slow->charges)
              row("slow-charge", one.line, name_of(one.cause), profile.spread_over_steps(one.idle), rate);
          }
          const blame::Usages& usages = profile.typical.usages;
          for (const auto& [kind, some] :
               {std::pair("line", &usages.lines), {"kernel", &usages.kernels}, {"copy", &usages.copies}}) {
            for (const blame::Usage& one : *some) row(kind, one.line, one.name, one.time, one.count);
          }
        }
      }};
}

}  // namespace truelap::sections
