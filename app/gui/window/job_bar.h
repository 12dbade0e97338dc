#pragma once

#include <QWidget>
#include <atomic>
#include <functional>
#include <memory>

#include "core/model/progress.h"

class QLabel;
class QProgressBar;

namespace truelap::gui {

/// Runs long work off the window's thread, and shows its progress with a Cancel button.
class JobBar : public QWidget {
 public:
  /// Runs on the window's thread once the work is done.
  using Delivery = std::function<void()>;

  explicit JobBar(std::function<void(const QString&)> on_error);
  /// Cancels the work and waits for it.
  ~JobBar() override;

  /// Cancels the job before it, whose result is then never delivered. One with no title is not shown.
  void start(const QString& title, std::function<Delivery(const Progress&)> work);
  void cancel();
  bool busy() const { return current_ != nullptr; }

 protected:
  void timerEvent(QTimerEvent* event) override;

 private:
  struct Job {
    std::atomic<bool> cancelled = false;
    std::atomic<double> done = 0;
    Delivery delivery;
  };

  std::function<void(const QString&)> on_error_;
  std::shared_ptr<Job> current_;
  QLabel* title_;
  QProgressBar* bar_;
  int timer_ = 0;
};

}  // namespace truelap::gui
