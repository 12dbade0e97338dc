#include "app/gui/window/job_bar.h"

#include <QProgressBar>
#include <QThread>

#include "views/common/widgets.h"

namespace truelap::gui {

JobBar::JobBar(std::function<void(const QString&)> on_error)
    : on_error_(std::move(on_error)),
      title_(views::make_label()),
      bar_(views::named(new QProgressBar, "Progress of the work")) {
  title_->setWordWrap(false);
  bar_->setTextVisible(false);
  bar_->setFixedWidth(180);
  setLayout(views::row_of({title_, bar_, views::make_button("Cancel", [this] { cancel(); })}));
  hide();
}

JobBar::~JobBar() {
  cancel();
  for (QThread* thread : findChildren<QThread*>()) thread->wait();
}

void JobBar::start(const QString& title, std::function<Delivery(const Progress&)> work) {
  cancel();
  const auto job = current_ = std::make_shared<Job>();
  QThread* thread = QThread::create([this, job, work = std::move(work)] {
    try {
      job->delivery = work(Progress([&job](double done) {
        job->done = done;
        return !job->cancelled;
      }));
    } catch (const std::bad_alloc&) {
      job->delivery = [this] { on_error_("There is not enough memory for this file."); };
    } catch (const std::exception& error) {
      job->delivery = [this, message = QString(error.what())] { on_error_(message); };
    }
  });
  thread->setParent(this);
  connect(thread, &QThread::finished, this, [this, thread, job] {
    thread->deleteLater();
    if (job != current_) return;
    cancel();
    job->delivery();
  });
  thread->start();
  title_->setText(title);
  bar_->setValue(0);
  // The first tick shows the bar, so quick work does not make it flicker.
  timer_ = startTimer(100);
}

void JobBar::cancel() {
  if (current_ == nullptr) return;
  std::exchange(current_, nullptr)->cancelled = true;
  killTimer(timer_);
  hide();
}

void JobBar::timerEvent(QTimerEvent* /*event*/) {
  bar_->setValue(static_cast<int>(current_->done * 100));
  setVisible(!title_->text().isEmpty());
}

}  // namespace truelap::gui
