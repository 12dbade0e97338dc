#include <QTextBrowser>

#include "core/sections/comparison.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/rich_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class ComparePanel : public Panel {
 public:
  explicit ComparePanel(Session& session) : Panel(session, "Compare", &Session::comparison_changed) {
    notes_->setFrameShape(QFrame::NoFrame);
    notes_->document()->setDocumentMargin(10);
    set_body(row_of({{table_, 7}, {notes_, 3}}));
    table_->on_row([this](std::size_t row) {
      const runs::ComparedSubject& subject = this->session().compared()->comparison.subjects[row];
      describe(&subject);
      if (subject.b.empty()) return;
      const runs::RunValue value = subject.b.front();
      this->session().select_run(value.run);
      if (subject.subject.kind == runs::SubjectKind::stopwatch) this->session().select_stopwatch(value.item);
      if (subject.subject.kind == runs::SubjectKind::kernel)
        Q_EMIT this->session().kernel_requested(value.item);
    });
  }

 private:
  QString refresh() override {
    if (session().compared() == nullptr) return "Choose Compare to set this capture against an earlier one.";
    table_->set_data(sections::comparison_table(session().compared()->comparison));
    describe(nullptr);
    return {};
  }

  void describe(const runs::ComparedSubject* subject) {
    const auto& [baseline, comparison] = *session().compared();
    std::vector<document::Block> blocks{
        document::Section{comparison.headline,
                          {document::Paragraph{fmt::format("The baseline (A) is {}. This capture is B.",
                                                           baseline.toStdString())}}}};
    if (subject != nullptr) blocks.emplace_back(document::Paragraph{sections::cause_of(*subject)});
    notes_->setHtml(rich_text(blocks) + rich_text(sections::comparison_notes(comparison)));
  }

  DataTable* table_ = new DataTable("Comparison");
  QTextBrowser* notes_ = named(new QTextBrowser, "About the comparison");
};

}  // namespace

Panel* make_compare_panel(Session& session) {
  return new ComparePanel(session);
}

}  // namespace truelap::views
