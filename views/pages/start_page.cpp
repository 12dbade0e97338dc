#include "views/pages/start_page.h"

#include <QApplication>
#include <QDateTime>
#include <QDir>
#include <QListWidget>
#include <QStyledItemDelegate>

#include "views/common/drawing.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

constexpr int path_role = Qt::UserRole;
constexpr int remark_role = Qt::AccessibleDescriptionRole;

class EntryDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {200, 48};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const bool enabled = option.state.testFlag(QStyle::State_Enabled);
    if (enabled && option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus))
      painter->fillRect(option.rect, theme().selection);
    const QRect line(option.rect.left() + 12, option.rect.top() + 6, option.rect.width() - 24, 18);
    painter->setFont(chart_font(13, true));
    draw_text(*painter, line, index.data().toString(), enabled ? theme().accent : theme().muted);
    painter->setFont(chart_font());
    draw_text(*painter, line.translated(0, 18), index.data(remark_role).toString(), theme().muted);
  }
};

QListWidget* make_entries(const QString& name, const std::function<void(const QString&)>& open) {
  auto* list = named(new QListWidget, name);
  list->setProperty("role", "card");
  list->setItemDelegate(new EntryDelegate(list));
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->viewport()->setAttribute(Qt::WA_Hover);
  // Opening a file rewrites the recent list, so it waits until the click is over.
  const auto on_item = [list, open](const QListWidgetItem* item) {
    if (!item->flags().testFlag(Qt::ItemIsEnabled)) return;
    QMetaObject::invokeMethod(
        list, [open, path = item->data(path_role).toString()] { open(path); }, Qt::QueuedConnection);
  };
  QObject::connect(list, &QListWidget::itemClicked, list, on_item);
  QObject::connect(list, &QListWidget::itemActivated, list, on_item);
  return list;
}

QListWidgetItem* add_entry(QListWidget& list, const QString& title, const QString& remark,
                           const QString& path) {
  auto* item = new QListWidgetItem(title, &list);
  item->setData(remark_role, remark);
  item->setData(path_role, path);
  item->setToolTip(plain_tooltip(remark));
  return item;
}

/// The first paragraph of the comment that opens an example's source.
QString about_example(const QFileInfo& capture) {
  static const QRegularExpression comment(R"re(\A(?:(?://|#|""").*\S.*\n)+)re");
  static const QRegularExpression markers(R"re(^(//|#)|""")re", QRegularExpression::MultilineOption);
  for (QString name = capture.baseName(); !name.isEmpty();
       name = name.left(std::max<qsizetype>(0, name.lastIndexOf('_')))) {
    for (const char* ending : {".cu", ".py"}) {
      QFile source(capture.dir().filePath(name + ending));
      if (!source.open(QIODevice::ReadOnly)) continue;
      return comment.match(QString::fromUtf8(source.read(2000))).captured().remove(markers).simplified();
    }
  }
  return {};
}

}  // namespace

StartPage::StartPage(const Actions& actions, const QString& examples)
    : recent_(make_entries("Recent", actions.open)) {
  QListWidget* shipped = make_entries("Examples", actions.open);
  QComboBox* programs = make_choice("Record an example");
  programs->setPlaceholderText("Record an example");
  for (const QString& folder : {examples, examples + "/findings"}) {
    for (const QFileInfo& capture : QDir(folder).entryInfoList({"*.truelap"}, QDir::Files, QDir::Name)) {
      const bool fixed = capture.completeSuffix().startsWith("fixed");
      add_entry(*shipped, capture.completeBaseName(),
                fixed ? "The same program, timed correctly." : about_example(capture), capture.filePath());
    }
    for (const QFileInfo& program : QDir(folder).entryInfoList(QDir::Files | QDir::Executable, QDir::Name)) {
      programs->addItem(program.fileName(), program.filePath());
    }
  }
  // The plainest mistake is the best place to start.
  for (QListWidgetItem* first : shipped->findItems("missing_sync", Qt::MatchExactly))
    shipped->insertItem(0, shipped->takeItem(shipped->row(first)));
  if (shipped->count() == 0)
    add_entry(*shipped, "No examples", "None is installed in " + examples, {})->setFlags({});
  connect(programs, &QComboBox::activated, this, [programs, record = actions.record_example] {
    record(programs->currentData().toString());
    programs->setCurrentIndex(-1);
  });

  auto* logo = new QLabel;
  logo->setPixmap(QApplication::windowIcon().pixmap(QSize(64, 64), devicePixelRatioF()));
  QPushButton* record = make_button("Record a program…", actions.record, "primary");
  QWidget* content = widget_of(column_of(
      {row_of({logo,
               {column_of({make_label("Truelap", "title"),
                           make_label("Which of your CUDA timings is wrong, and why. Run your program as it "
                                      "is, and see its own "
                                      "stopwatches against what the GPU did.",
                                      "hint")}),
                1}},
              16),
       row_of({record, make_button("Open a file…", actions.browse), programs, nullptr}),
       {row_of({{column_of({make_label("Examples: real captures, no GPU needed", "heading"), shipped}, 6), 2},
                {column_of({make_label("Recent", "heading"), recent_}, 6), 1}},
               20),
        1},
       make_label("Drop a file here to open it: a Truelap capture, or a file from Nsight Systems, Nsight "
                  "Compute, nvprof or the PyTorch profiler.",
                  "hint")},
      20));
  programs->setVisible(programs->count() > 0);
  content->setMaximumSize(1160, 800);
  setLayout(row_of({nullptr, {content, 100}, nullptr}, 0, {32, 32, 32, 24}));
  setFocusProxy(record);
}

void StartPage::set_recent(const QStringList& paths) {
  recent_->clear();
  for (const QString& path : paths) {
    const QFileInfo file(path);
    if (file.exists())
      add_entry(*recent_, file.fileName(),
                file.lastModified().toString("yyyy-MM-dd hh:mm  ·  ") + file.path(), path);
  }
  if (recent_->count() == 0)
    add_entry(*recent_, "Nothing yet", "What you record or open is listed here.", {})->setFlags({});
}

}  // namespace truelap::views
