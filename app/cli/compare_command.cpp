// `truelap compare` and `truelap check`.

#include <iostream>

#include "app/cli/analysis_options.h"
#include "app/cli/format_option.h"
#include "app/cli/progress_bar.h"
#include "core/analysis/findings/catalogue.h"
#include "core/import/open_file.h"
#include "core/sections/sections.h"

namespace truelap::cli {
namespace {

struct CompareArguments {
  std::string a;
  std::string b;
  runs::CompareOptions options;
  Format format = Format::text;
  gate::CheckOptions check;
  std::string suppressions;
  spans::Overrides analysis;
};

report::Report read_side(const std::string& path, const spans::Overrides& overrides) {
  ProgressBar bar("Reading");
  return report::make_report(importers::open_file(path, bar.progress().part(0, 0.5)), overrides,
                             bar.progress().part(0.5, 1));
}

CLI::Option* add_threshold_option(CLI::App& parser, runs::CompareOptions& options) {
  const auto set = [&options](std::string text) {
    if (text.ends_with('%')) text.pop_back();
    double percent = 0;
    if (!CLI::detail::lexical_cast(text, percent) || !(percent >= 0 && percent <= 1e6)) {
      throw CLI::ValidationError("--threshold", "give a percentage, such as 2 or 0.5%");
    }
    options.threshold = percent / 100;
  };
  return parser
      .add_option_function<std::string>("--threshold", set, "The smallest change that matters (default: 2)")
      ->type_name("PERCENT");
}

void add_fail_on_option(CLI::App& parser, gate::CheckOptions& options) {
  const auto set = [&options](const std::vector<std::string>& names) {
    options.fail_on.reset();
    for (const std::string& name : names) {
      const findings::Entry* entry = findings::entry_named(name);
      if (name == "mixed" || name == "wrong") {
        options.fail_on = name == "mixed" ? Verdict::mixed : options.fail_on.value_or(Verdict::wrong);
      } else if (entry != nullptr && entry->detect != nullptr) {
        options.failing_findings.push_back(name);
      } else {
        throw CLI::ValidationError(
            "--fail-on", printable(name) + " is not wrong, mixed or the id of a finding of one run");
      }
    }
  };
  parser
      .add_option_function<std::vector<std::string>>(
          "--fail-on", set, "Fail on this verdict and worse, and on these findings (default: wrong)")
      ->type_name("{wrong,mixed} or FINDING,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

int run_check(const CompareArguments& arguments, bool has_baseline, bool has_suppressions) {
  gate::CheckOptions options = arguments.check;
  if (has_suppressions) options.suppressions = gate::read_suppressions(arguments.suppressions);
  const report::Report report = read_side(arguments.b, arguments.analysis);
  std::optional<runs::Comparison> comparison;
  if (has_baseline)
    comparison = runs::compare(report::runs_of(read_side(arguments.a, arguments.analysis)),
                               report::runs_of(report), arguments.options);
  const gate::CheckResult result = gate::check(report::runs_of(report), std::move(comparison), options);
  const char* checkout = std::getenv("GITHUB_WORKSPACE");
  print(sections::check_document(result, checkout ? checkout : std::filesystem::current_path()),
        arguments.format);
  switch (result.outcome) {
    case gate::CheckOutcome::passed: return exit_code::fine;
    case gate::CheckOutcome::failed: return exit_code::check_failed;
    default: return exit_code::cannot_tell;
  }
}

}  // namespace

Command compare_command(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App* parser =
      app.add_subcommand("compare", "Say which stopwatches and kernels are faster or slower in B");
  parser->add_option("A", arguments->a, "The capture from before")->required()->type_name("FILE");
  parser->add_option("B", arguments->b, "The capture from after")->required()->type_name("FILE");
  add_threshold_option(*parser, arguments->options);
  add_format_option(*parser, arguments->format);
  add_analysis_options(*parser, arguments->analysis);
  return {parser, [arguments] {
            const report::Report a = read_side(arguments->a, arguments->analysis);
            const report::Report b = read_side(arguments->b, arguments->analysis);
            const runs::Comparison comparison =
                runs::compare(report::runs_of(a), report::runs_of(b), arguments->options);
            print_pairing_notes(b);
            document::Document document = sections::comparison_document(comparison);
            const std::optional<report::StepChanges> changes = report::step_changes(a, b);
            if (changes) sections::add_step_changes(document, *changes);
            print(document, arguments->format);
            return exit_code::fine;
          }};
}

Command check_command(CLI::App& app) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App* parser =
      app.add_subcommand("check", "Fail on wrong stopwatches, and on regressions from a baseline");
  parser->add_option("FILE", arguments->b, "The capture to check")->required()->type_name("");
  add_fail_on_option(*parser, arguments->check);
  CLI::Option* baseline =
      parser->add_option("--baseline", arguments->a, "Also fail on what is slower than here")
          ->type_name("FILE");
  add_threshold_option(*parser, arguments->options)->needs(baseline);
  CLI::Option* suppressions =
      parser->add_option("--suppressions", arguments->suppressions, "Lines such as \"wrong bench.cu:41-45\"")
          ->type_name("FILE");
  add_format_option(*parser, arguments->format, Format::junit);
  add_analysis_options(*parser, arguments->analysis);
  return {parser, [=] { return run_check(*arguments, baseline->count() > 0, suppressions->count() > 0); }};
}

}  // namespace truelap::cli
