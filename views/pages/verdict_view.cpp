#include "views/pages/verdict_view.h"

#include "core/sections/profile.h"
#include "core/sections/stopwatch.h"
#include "core/wording/headline.h"
#include "views/common/widgets.h"

namespace truelap::views {

VerdictView::VerdictView(Session& session) : TextView(session, "Verdict"), session_(session) {
  connect(&session, &Session::stopwatch_changed, this, &VerdictView::load);
  connect(&session, &Session::restyled, this, &VerdictView::load);
}

void VerdictView::load() {
  const report::RunReport* run = session_.run_report();
  std::vector<document::Block> blocks;
  if (run == nullptr) {
    blocks = {document::Paragraph{.text = "Verdicts appear here once what is shown has been analysed.",
                                  .is_aside = true}};
  } else if (session_.leads_with_steps() && session_.stopwatch() == nullptr) {
    blocks = sections::answer_section(run->trace(), session_.run_views()->profile).blocks;
  } else if (const StopwatchId id = session_.stopwatch_id(); id != no_id) {
    blocks = {sections::stopwatch_section(*run, id, sections::printed_samples(run->analysis)[id],
                                          sections::Depth::window)};
  } else {
    blocks = {document::Section{
        "No stopwatch in this run",
        {document::Paragraph{.text = "A stopwatch is a pair of CUDA events, or of host clock reads, round "
                                     "GPU work. Click anything on the timeline to see its details here.",
                             .is_aside = true}}}};
  }
  for (const Notice& notice : run == nullptr ? std::vector<Notice>() : wording::notices_of(*run))
    blocks.emplace_back(document::Paragraph{notice.message, "Note:"});
  set_blocks(blocks);
}

}  // namespace truelap::views
