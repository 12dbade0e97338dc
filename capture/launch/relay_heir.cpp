#include "capture/launch/relay_heir.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "core/model/error.h"

namespace truelap::launch {
namespace {

/// Its other descriptors would keep the spool's lock held, and the target's pipes open.
void close_all_but(const std::vector<int>& kept) {
  std::vector<int> others;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    others.push_back(std::stoi(entry.path().filename()));
  for (const int number : others) {
    if (std::ranges::count(kept, number) == 0) close(number);
  }
}

void leave_the_job() {
  setsid();
  prctl(PR_SET_NAME, "output-relay");
  for (int signal = 1; signal < NSIG; ++signal)
    std::signal(signal, signal == SIGPIPE || signal == SIGXFSZ ? SIG_IGN : SIG_DFL);
}

}  // namespace

RelayHeir::RelayHeir(const std::vector<int>& channels, const std::function<void(std::size_t)>& close_channel,
                     const std::function<void()>& take_over) {
  int ends[2];
  const auto fail = [] {
    return Error(fmt::format("cannot start a process to relay the output: {}", std::strerror(errno)));
  };
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw fail();
  lifeline_ = Descriptor(ends[0]);
  const Descriptor its_end(ends[1]);
  const pid_t parent = fork();
  if (parent < 0) throw fail();
  if (parent > 0) {
    TEMP_FAILURE_RETRY(waitpid(parent, nullptr, 0));
    return;
  }
  try {
    leave_the_job();
    if (fork() != 0) _exit(0);
    std::vector<int> kept{STDOUT_FILENO, STDERR_FILENO, its_end.get()};
    kept.insert(kept.end(), channels.begin(), channels.end());
    close_all_but(kept);
    for (std::uint8_t channel = 0; TEMP_FAILURE_RETRY(read(its_end.get(), &channel, 1)) == 1;)
      close_channel(channel);
    take_over();
  } catch (...) {  // It must not go on as a second Truelap.
    _exit(1);
  }
  _exit(0);
}

void RelayHeir::tell_to_close(std::size_t channel) const {
  const auto number = static_cast<std::uint8_t>(channel);
  if (lifeline_) send(lifeline_.get(), &number, 1, MSG_NOSIGNAL);
}

}  // namespace truelap::launch
