#include <QComboBox>
#include <QTextBrowser>
#include <cmath>

#include "core/sections/repeats.h"
#include "views/charts/chart_view.h"
#include "views/common/qt_text.h"
#include "views/common/rich_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class RunsPanel : public Panel {
 public:
  explicit RunsPanel(Session& session) : Panel(session, "Runs", &Session::verdicts_changed) {
    form_->addItems({"Strip plot", "Histograms"});
    summary_->setFrameShape(QFrame::NoFrame);
    summary_->document()->setDocumentMargin(10);
    set_body(row_of(
        {{column_of({row_of({{subject_, 1}, form_}, 8, control_margins), chart_}), 2}, {summary_, 1}}));
    for (QComboBox* box : {subject_, form_})
      connect(box, &QComboBox::activated, this, [this] { invalidate(); });
    chart_->on_range([this](double x, double /*to*/) {
      const long column = std::lround(x);
      if (form_->currentIndex() == 0 && column >= 0 && column < std::ssize(runs_shown_))
        this->session().select_run(runs_shown_[column]);
    });
    follow_selection([this] {
      if (follow())
        invalidate();
      else
        mark_run();
    });
    connect(&session, &Session::verdicts_changed, this, [this] { followed_.clear(); });
  }

 private:
  QString refresh() override {
    const QString before = subject_->currentText();
    subjects_.clear();
    subject_->clear();
    for (const runs::Repeats& repeats : session().verdicts()->report.repeats) {
      const std::string at = repeats.group.point ? fmt::format(" at {}={}", repeats.group.point->name,
                                                               repeats.group.point->value)
                                                 : "";
      for (const runs::Repeated& repeated : repeats.subjects) {
        subjects_.push_back(&repeated);
        subject_->addItem(plain(repeated.subject.title() + at));
      }
    }
    if (subjects_.empty()) return "Record with more than one run to see how timings vary between runs.";
    subject_->setCurrentIndex(std::max(0, subject_->findText(before)));
    follow();
    const runs::Repeated& repeated = *subjects_[subject_->currentIndex()];
    compute(
        [this, &repeated, verdicts = session().verdicts(), title = subject_->currentText().toStdString(),
         make = form_->currentIndex() == 0 ? sections::strip_plot : sections::run_histograms]() -> Delivery {
          return [this, &repeated, plot = make(verdicts->report, repeated, title)] {
            runs_shown_ = sections::runs_shown(repeated);
            chart_->set_chart(plot);
            summary_->setHtml(rich_text(sections::repeated_section(repeated).blocks));
            mark_run();
            return QString();
          };
        });
    return {};
  }

  /// Goes to the selected stopwatch when that changes, and otherwise leaves the user's choice alone. Returns
  /// whether it moved.
  bool follow() {
    const Stopwatch* stopwatch = session().stopwatch();
    if (stopwatch == nullptr || std::exchange(followed_, stopwatch->id) == stopwatch->id) return false;
    const auto found = std::ranges::find_if(
        subjects_, [&](const runs::Repeated* one) { return one->subject.id == stopwatch->id; });
    if (found != subjects_.end()) subject_->setCurrentIndex(static_cast<int>(found - subjects_.begin()));
    return found != subjects_.end();
  }

  void mark_run() {
    const auto found = std::ranges::find(runs_shown_, session().run());
    const bool marked = form_->currentIndex() == 0 && found != runs_shown_.end();
    chart_->set_cursor(marked ? std::optional<double>(found - runs_shown_.begin()) : std::nullopt);
  }

  std::optional<Figure> make_figure() override { return of_all_runs(chart_->figure()); }

  QComboBox* subject_ = make_choice("Stopwatch or kernel");
  QComboBox* form_ = named(new QComboBox, "Form of the chart");
  ChartView* chart_ = new ChartView("Runs chart");
  QTextBrowser* summary_ = named(new QTextBrowser, "Summary of the runs");
  std::vector<const runs::Repeated*> subjects_;
  std::vector<std::uint32_t> runs_shown_;
  std::string followed_;
};

}  // namespace

Panel* make_runs_panel(Session& session) {
  return new RunsPanel(session);
}

}  // namespace truelap::views
