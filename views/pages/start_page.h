#pragma once

#include <QWidget>
#include <functional>

class QLabel;
class QListWidget;

namespace truelap::views {

class StartPage : public QWidget {
 public:
  struct Actions {
    std::function<void()> record;
    std::function<void()> browse;
    std::function<void(const QString& path)> open;
    std::function<void(const QString& program)> record_example;
  };

  /// `examples` is a folder of captures, some with their programs beside them.
  StartPage(const Actions& actions, const QString& examples);

  void set_recent(const QStringList& paths);

 private:
  QListWidget* recent_;
};

}  // namespace truelap::views
