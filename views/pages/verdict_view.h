#pragma once

#include "views/common/session.h"
#include "views/common/text_view.h"

namespace truelap::views {

/// What to believe about the selected stopwatch: its summary, and each finding with its fix and evidence.
class VerdictView : public TextView {
 public:
  explicit VerdictView(Session& session);

 private:
  void load();

  Session& session_;
};

}  // namespace truelap::views
