// Renders a document's blocks as Qt's rich text. Its tables and charts have widgets of their own.
#pragma once

#include <QString>
#include <QUrl>

#include "core/document/document.h"

namespace truelap::views {

QString rich_text(const std::vector<document::Block>& blocks);

/// The link behind an anchor of such text.
document::Link link_of(const QUrl& anchor);

}  // namespace truelap::views
