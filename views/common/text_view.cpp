#include "views/common/text_view.h"

#include "views/common/rich_text.h"
#include "views/common/widgets.h"

namespace truelap::views {

TextView::TextView(Session& session, const QString& name) {
  named(this, name);
  setFrameShape(NoFrame);
  setOpenLinks(false);
  document()->setDocumentMargin(12);
  // Following a link may replace the text that holds it, so that waits until the click is over.
  connect(
      this, &QTextBrowser::anchorClicked, &session,
      [&session](const QUrl& anchor) { session.follow(link_of(anchor)); }, Qt::QueuedConnection);
}

void TextView::set_blocks(const std::vector<document::Block>& blocks) {
  setHtml(rich_text(blocks));
}

}  // namespace truelap::views
