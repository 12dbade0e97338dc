// `truelap profile`, and its first lines in the report.
#include <fmt/format.h>

#include "core/sections/profile.h"
#include "core/sections/profile_data.h"
#include "core/wording/headline.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

using blame::Profile;

/// A charge is listed from one part of the step in the first many, and gets advice from one in the second.
constexpr int listed_parts = 100, advised_parts = 10;
constexpr std::size_t most_in_report = 3, most_in_profile = 8, most_rows_on_page = 50, most_ranks_in_full = 4;
constexpr std::size_t longest_kernel_name = 56, longest_source = 70;

std::vector<Link> links_to(std::initializer_list<const blame::Citation*> lines) {
  std::vector<Link> links;
  for (const blame::Citation* line : lines) {
    if (line->at && line->at->line != 0)
      links.push_back({"Open " + line->at->text(), Link::To::source, line->at->line, line->at->file});
  }
  return links;
}

std::vector<Paragraph> charge_paragraphs(const Profile& profile, std::size_t most) {
  std::vector<Paragraph> paragraphs;
  const Duration step = profile.typical.length;
  for (const blame::Charge& charge : profile.typical.charges) {
    if (profile.is_busy() || paragraphs.size() == most || listed_parts * charge.idle < step) break;
    std::string text = fmt::format(
        "{} idle{}: {}.", format_duration(charge.idle),
        !charge.line.at ? "" : (charge.line.after ? " " : " at ") + wording::quote_of(charge.line),
        wording::reason_of(charge, profile.steps > 0));
    if (advised_parts * charge.idle >= step) {
      if (charge.predicted)
        text += fmt::format(" Predicted step without it: {}.", format_duration(*charge.predicted));
      if (const std::string_view advice = wording::advice_for(charge); !advice.empty())
        text += fmt::format(" {}", advice);
    }
    paragraphs.push_back({.text = std::move(text), .links = links_to({&charge.line, &charge.inner})});
  }
  return paragraphs;
}

void add_sentence(std::vector<Block>& blocks, std::string text) {
  if (!text.empty()) blocks.emplace_back(Paragraph{std::move(text)});
}

void add_answer(std::vector<Block>& blocks, const Profile& profile, std::size_t most,
                Depth depth = Depth::screen) {
  List list;
  for (Paragraph& charge : charge_paragraphs(profile, most)) {
    if (depth < Depth::window)
      list.items.push_back(std::move(charge.text));
    else
      blocks.emplace_back(std::move(charge));
  }
  blocks.emplace_back(std::move(list));
  if (advised_parts * profile.typical.unexplained > profile.typical.length - profile.typical.unrecorded) {
    add_sentence(
        blocks,
        fmt::format(
            "For {}, submitted work does not start: another process{} may have the GPU, or a stream is held.",
            format_duration(profile.typical.unexplained), profile.paused > 0ns ? " or unrecorded work" : ""));
  }
  if (const blame::Breakdown& typical = profile.typical;
      !profile.is_busy() && advised_parts * typical.tracer > typical.length) {
    add_sentence(blocks,
                 fmt::format("Recording itself idles the GPU for {}; with no tool, {} would take about {}.",
                             format_duration(typical.tracer), profile.steps > 0 ? "a step" : "this",
                             format_duration(typical.length - typical.tracer)));
  }
  if (!profile.slow) return;
  // The window has room for a few lines, beside a chart in which the slow steps stand out.
  blocks.insert(
      depth == Depth::window ? blocks.begin() : blocks.end(),
      Paragraph{.text = wording::slow_steps_in_words(profile),
                .links = profile.slow->charges.empty() ? std::vector<Link>{}
                                                       : links_to({&profile.slow->charges[0].line})});
}

void add_lateness(std::vector<Block>& blocks, const Trace& trace, const blame::RunProfile& run) {
  for (const blame::Collective& collective : run.collectives) {
    if (std::string text = wording::lateness_in_words(trace, collective); !text.empty())
      return void(blocks.emplace_back(
          Paragraph{.text = std::move(text), .links = links_to({&collective.late_from})}));
  }
}

Cell count_cell(double count) {
  return {count < 10 ? fmt::format("{:.2g}", count) : grouped(std::llround(count)), count};
}

void add_usages(std::vector<Block>& blocks, const Profile& profile, const ProfileOptions& options) {
  const std::size_t most = options.depth == Depth::screen ? most_in_profile : most_rows_on_page;
  const auto add = [&](const char* title, const std::vector<blame::Usage>& all, std::vector<Column> columns,
                       auto cells_of) {
    columns.insert(columns.begin(), {{"GPU time", Column::time}, {"Count", Column::number}});
    Table table{std::move(columns), {}, title, left_out_note(most, all.size())};
    for (const blame::Usage& usage : std::span(all).first(std::min(most, all.size()))) {
      table.rows.push_back(cells_of(usage));
      table.rows.back().insert(table.rows.back().begin(), {usage.time, count_cell(usage.count)});
    }
    blocks.emplace_back(std::move(table));
  };
  const blame::Usages& usages = profile.typical.usages;
  if (std::ranges::any_of(usages.lines, [](const blame::Usage& one) { return one.line.at.has_value(); })) {
    add("By line", usages.lines, {{"Line"}, {"Source", Column::wide_words}}, [](const blame::Usage& one) {
      return std::vector<Cell>{one.line.at ? wording::place_of(one.line) : "no line",
                               shortened(one.line.source, longest_source)};
    });
  }
  add("By kernel", usages.kernels, {{"Line"}, {"Kernel", Column::wide_words}},
      [&options](const blame::Usage& one) {
        return std::vector<Cell>{
            wording::place_of(one.line),
            options.full_names ? one.name : shortened(wording::readable_name(one.name), longest_kernel_name)};
      });
  add("Copies", usages.copies,
      {{"MB", Column::number}, {"GB/s", Column::number}, {"Line"}, {"Copy", Column::wide_words}},
      [](const blame::Usage& one) {
        const double rate = one.bytes / std::max<std::int64_t>(1, ns(one.time));
        return std::vector<Cell>{{fmt::format("{:.3f}", one.bytes / 1e6), one.bytes / 1e6},
                                 {fmt::format("{:.1f}", rate), rate},
                                 wording::place_of(one.line),
                                 one.memory == HostMemory::unknown
                                     ? one.name
                                     : fmt::format("{}, {}", one.name, name_of(one.memory))};
      });
}

void add_ranks(std::vector<Block>& blocks, const Trace& trace, const blame::RunProfile& run) {
  Table ranks{{{"Process"},
               {"Steps", Column::number},
               {"Step", Column::time},
               {"GPU works", Column::time},
               {"Most idle time", Column::wide_words}}};
  for (const Profile& one : run.processes) {
    const std::vector<blame::Charge>& charges = one.typical.charges;
    ranks.rows.push_back({wording::name_of_process(trace, one.process), Cell::count(one.steps),
                          one.typical.length, one.typical.busy,
                          charges.empty()
                              ? ""
                              : fmt::format("{} {} ({})", format_duration(charges[0].idle),
                                            wording::place_of(charges[0].line), name_of(charges[0].cause))});
  }
  Table collectives{{{"Process"},
                     {"Collective at"},
                     {"Count", Column::number},
                     {"Waiting", Column::time},
                     {"Communicating", Column::time},
                     {"Last to arrive"}},
                    {},
                    "Collectives",
                    left_out_note(most_rows_on_page, run.collectives.size())};
  for (const blame::Collective& one :
       std::span(run.collectives).first(std::min(most_rows_on_page, run.collectives.size()))) {
    collectives.rows.push_back({wording::name_of_process(trace, one.process), wording::place_of(one.line),
                                Cell::count(one.count), one.waiting, one.length - one.waiting,
                                wording::name_of_process(trace, one.late == no_id ? one.process : one.late)});
  }
  blocks.emplace_back(std::move(ranks));
  blocks.emplace_back(std::move(collectives));
}

/// A benchmark is idle between its readings by design, so beside stopwatches only a large cause with a line
/// is news.
bool is_news(const Profile& profile) {
  const auto is_large = [](const blame::Breakdown& step) {
    return !step.charges.empty() && step.charges[0].line.at &&
           advised_parts * step.charges[0].idle >= step.length;
  };
  return profile.steps > 0 &&
         ((!profile.is_busy() && is_large(profile.typical) && profile.typical.charges[0].idle >= 100us) ||
          (profile.slow && is_large(*profile.slow)));
}

}  // namespace

Section answer_section(const Trace& trace, const blame::RunProfile& run) {
  Section section{wording::headline_of(trace, run)};
  add_answer(section.blocks, run.least_busy(), most_in_profile, Depth::window);
  std::vector<Block> lateness;
  add_lateness(lateness, trace, run);
  section.blocks.insert(section.blocks.begin(), lateness.begin(), lateness.end());
  add_sentence(section.blocks, wording::left_out_in_words(run.least_busy()));
  return section;
}

Section step_section(const Profile& all, std::size_t step, const Profile& own) {
  const Duration extra = own.typical.length - all.typical.length;
  Section section{fmt::format("Step {} takes {}: {} {} than the typical one.", step + 1,
                              format_duration(own.typical.length), format_duration(std::chrono::abs(extra)),
                              extra < 0ns ? "less" : "more")};
  const auto is_news = [&](Duration size) {
    return listed_parts * size > own.typical.length && advised_parts * size > extra;
  };
  Profile excess = own;
  for (blame::Charge& charge : excess.typical.charges) {
    for (const blame::Charge& usual : all.typical.charges)
      charge.idle -= blame::is_same_charge(charge, usual) ? usual.idle : 0ns;
  }
  std::erase_if(excess.typical.charges, [&](const blame::Charge& charge) { return !is_news(charge.idle); });
  std::ranges::stable_sort(excess.typical.charges, std::greater(), &blame::Charge::idle);
  for (Paragraph& charge : charge_paragraphs(excess, most_in_report))
    section.blocks.emplace_back(std::move(charge));
  for (const blame::Usage& usage : own.typical.usages.lines) {
    const auto usual = std::ranges::find(all.typical.usages.lines, wording::place_of(usage.line),
                                         [](const blame::Usage& one) { return wording::place_of(one.line); });
    const Duration more = usage.time - (usual == all.typical.usages.lines.end() ? 0ns : usual->time);
    if (!is_news(more)) continue;
    section.blocks.emplace_back(
        Paragraph{.text = fmt::format("{} more GPU work{}.", format_duration(more),
                                      usage.line.at ? " from " + wording::quote_of(usage.line) : ""),
                  .links = links_to({&usage.line})});
  }
  if (section.blocks.empty()) add_sentence(section.blocks, "It has nothing that the typical step lacks.");
  return section;
}

Document profile_document(const Trace& trace, const blame::RunProfile& run, const ProfileOptions& options) {
  const Profile& first = run.processes.front();
  Document document{"Truelap profile",
                    wording::headline_of(trace, run),
                    {},
                    {{"schema", json_schema}},
                    profile_records(trace, run)};
  std::ranges::move(profile_data(trace, run), std::back_inserter(document.data));
  if (options.step_data) document.data.push_back({"each_step", each_step_data(trace, run)});
  if (run.processes.size() > 1) {
    add_lateness(document.blocks, trace, run);
    add_ranks(document.blocks, trace, run);
  }
  for (const Profile& profile :
       std::span(run.processes).first(std::min(run.processes.size(), most_ranks_in_full))) {
    Section section{run.processes.size() > 1 ? wording::name_of_process(trace, profile.process) + ". " +
                                                   wording::headline_of(profile)
                                             : wording::describe_run(trace)};
    add_answer(section.blocks, profile, most_in_profile);
    add_sentence(section.blocks, wording::left_out_in_words(profile));
    add_usages(section.blocks, profile, options);
    document.blocks.emplace_back(std::move(section));
  }
  for (const Notice& notice : trace.notices) document.blocks.emplace_back(Paragraph{notice.message, "Note:"});
  if (!first.typical.usages.lines.empty() &&
      std::ranges::none_of(first.typical.usages.lines,
                           [](const blame::Usage& one) { return one.line.at && one.line.at->line != 0; })) {
    document.blocks.emplace_back(
        Paragraph{"This capture has no lines for its launches. Record the program with this release of "
                  "Truelap, and compile C++ with -g.",
                  "Note:"});
  }
  return document;
}

void add_profile(Document& document, const Report& report, const Options& /*options*/) {
  if (!report.profile || report.profile->processes.empty()) return;
  const RunReport& run = report.runs[report.profiled_run];
  const Profile& worst = report.profile->least_busy();
  document.data.push_back({"profile", profile_data(run.trace(), *report.profile)});
  if (!is_news(worst) && (!run.order.empty() || worst.steps == 0)) return;
  Section section{wording::headline_of(run.trace(), *report.profile)};
  add_answer(section.blocks, worst, most_in_report);
  if (run.order.empty() && worst.outside) add_sentence(section.blocks, wording::left_out_in_words(worst));
  add_lateness(section.blocks, run.trace(), *report.profile);
  section.blocks.emplace_back(Paragraph{"truelap profile has the rest.", "", true});
  document.blocks.insert(run.order.empty() ? document.blocks.begin() : document.blocks.end(),
                         std::move(section));
}

}  // namespace truelap::sections
