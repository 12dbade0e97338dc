#pragma once

#include <QTextBrowser>

#include "views/common/session.h"

namespace truelap::views {

/// What to believe about the selected stopwatch: its summary, and each finding with its fix and evidence.
class VerdictView : public QTextBrowser {
 public:
  explicit VerdictView(Session& session);

 private:
  void load();
  void follow(const QUrl& anchor);

  Session& session_;
};

}  // namespace truelap::views
