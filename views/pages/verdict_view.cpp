#include "views/pages/verdict_view.h"

#include "core/sections/stopwatch.h"
#include "core/wording/headline.h"
#include "views/common/rich_text.h"
#include "views/common/widgets.h"

namespace truelap::views {

VerdictView::VerdictView(Session& session) : session_(session) {
  named(this, "Verdict");
  setFrameShape(NoFrame);
  setOpenLinks(false);
  document()->setDocumentMargin(12);
  connect(&session, &Session::stopwatch_changed, this, &VerdictView::load);
  connect(&session, &Session::restyled, this, &VerdictView::load);
  // Following a link replaces the text that holds it, so that waits until the click is over.
  connect(this, &QTextBrowser::anchorClicked, this, &VerdictView::follow, Qt::QueuedConnection);
}

void VerdictView::load() {
  const report::RunReport* run = session_.run_report();
  std::vector<document::Block> blocks;
  if (run == nullptr) {
    blocks = {document::Paragraph{.text = "Verdicts appear here when the analysis has finished.",
                                  .is_aside = true}};
  } else if (const StopwatchId id = session_.stopwatch_id(); id != no_id) {
    blocks = {sections::stopwatch_section(*run, id, sections::printed_samples(run->analysis)[id],
                                          sections::Depth::window)};
  } else {
    blocks = {document::Section{
        "No stopwatch in this run",
        {document::Paragraph{
            .text = "A stopwatch is a pair of CUDA events, or of host clock reads, round GPU work.",
            .is_aside = true}}}};
  }
  for (const Notice& notice : run == nullptr ? std::vector<Notice>() : wording::notices_of(*run))
    blocks.emplace_back(document::Paragraph{notice.message, "Note:"});
  setHtml(rich_text(blocks));
}

void VerdictView::follow(const QUrl& anchor) {
  const Stopwatch* stopwatch = session_.stopwatch();
  const document::Link link = link_of(anchor);
  if (stopwatch == nullptr) return;
  if (link.to == document::Link::To::stopwatch && link.index < session_.analysis()->stopwatches.size())
    session_.select_stopwatch(link.index);
  if (link.to == document::Link::To::evidence && link.index < stopwatch->findings.size())
    session_.show_evidence(stopwatch->findings[link.index].evidence);
}

}  // namespace truelap::views
