#pragma once

#include <QTextBrowser>

#include "core/document/document.h"
#include "views/common/session.h"

namespace truelap::views {

/// Shows a document's blocks, and follows their links.
class TextView : public QTextBrowser {
 public:
  TextView(Session& session, const QString& name);
  void set_blocks(const std::vector<document::Block>& blocks);
};

}  // namespace truelap::views
