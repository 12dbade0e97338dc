#include <iostream>
#include <map>

#include "app/cli/analysis_options.h"
#include "app/cli/format_option.h"
#include "app/cli/progress_bar.h"
#include "core/import/open_file.h"
#include "core/sections/sections.h"

namespace truelap::cli {

Command report_command(CLI::App& app) {
  struct Arguments {
    std::string file;
    Format format = Format::text;
    spans::Overrides analysis;
    bool readings = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* parser = app.add_subcommand("report", "Say which of a capture's timings to believe, and why");
  parser->add_option("FILE", arguments->file, "A capture, or another profiler's file")->required();
  add_format_option(*parser, arguments->format);
  parser->add_flag("--readings", arguments->readings, "List every reading with its ledger");
  add_analysis_options(*parser, arguments->analysis);

  return {parser, [arguments] {
            report::Report report;
            {
              ProgressBar bar("Reading");
              report = report::make_report(importers::open_file(arguments->file, bar.progress().part(0, 0.6)),
                                           arguments->analysis, bar.progress().part(0.6, 1));
            }
            const bool is_page = arguments->format == Format::markdown;
            print(sections::report_document(
                      report, {is_page ? sections::Depth::page : sections::Depth::screen,
                               arguments->readings && (is_page || arguments->format == Format::text),
                               arguments->readings}),
                  arguments->format, wants_colour(STDOUT_FILENO));
            return exit_code::fine;
          }};
}

}  // namespace truelap::cli
