#pragma once

#include "core/analysis/blame/activity.h"
#include "views/common/panel.h"

namespace truelap::views {

/// A view of the chosen range, or else of the whole run.
class ActivityPanel : public Panel {
 protected:
  using Shown = std::shared_ptr<const blame::Activity>;

  ActivityPanel(Session& session, const QString& name);

  /// Has `work` done in the background, once the activity is known.
  void compute_from(std::function<Delivery(const spans::Spans&, const Shown&)> work);
  /// Whether it covers the whole run, however long that is.
  virtual bool needs_no_activity() const { return false; }
  /// Says which range it is, with a way back to the whole run.
  QLayout* scope() const { return scope_; }
  /// For a chart's caption.
  QString scope_in_words() const;

 private:
  QString limits_;  ///< Empty for the whole run.
  QLabel* scope_text_;
  QWidget* whole_run_;
  QLayout* scope_;
};

}  // namespace truelap::views
