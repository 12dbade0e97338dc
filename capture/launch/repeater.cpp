#include "capture/launch/repeater.h"

#include <csignal>

namespace truelap::launch {

Repeater::Repeater(std::function<void(const Pause&)> work,
                   const std::function<void(const std::string&)>& failed) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    thread_ = std::thread([this, work = std::move(work), failed] {
      try {
        work([this](std::chrono::nanoseconds length) { return pause(length); });
      } catch (const std::exception& failure) {
        failed(failure.what());
      }
    });
  } catch (const std::system_error& failure) {
    failed(failure.what());
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Repeater::~Repeater() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

bool Repeater::pause(std::chrono::nanoseconds length) {
  std::unique_lock lock(mutex_);
  return !wake_.wait_for(lock, length, [this] { return stopped_; });
}

}  // namespace truelap::launch
