#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace truelap::launch {

/// A thread that takes no signals, since the launcher's own must get those that it passes on. Make it after
/// the target is started.
class Repeater {
 public:
  /// Waits that long, or returns false at once when the work should end.
  using Pause = std::function<bool(std::chrono::nanoseconds)>;

  /// What `work` throws, or why it could not start, goes to `failed`.
  Repeater(std::function<void(const Pause&)> work, const std::function<void(const std::string&)>& failed);
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;
  /// Waits for the work to end.
  ~Repeater();

 private:
  bool pause(std::chrono::nanoseconds length);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace truelap::launch
