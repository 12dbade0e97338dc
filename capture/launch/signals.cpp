#include "capture/launch/signals.h"

#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <tuple>

namespace truelap::launch {
namespace {

std::atomic<pid_t> relay_target = 0;
std::atomic<int> relay_pipe = -1;
std::atomic<int> latest_stop_signal = 0;
std::atomic<const GroupWitness*> relay_witness = nullptr;

void relay_signal(int signal, siginfo_t* info, void*) {
  const int saved_errno = errno;
  const bool stops = signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
  if (stops) latest_stop_signal = signal;
  if (stops || signal == SIGUSR1 || signal == SIGUSR2) {
    const bool went_to_group = relay_witness.load()->had(signal);
    const pid_t target = relay_target;
    // A second copy would interrupt the target's handling of the first.
    const bool has_it = went_to_group && getpgid(target) == getpgrp();
    if (target > 0 && info->si_pid != target && !has_it) kill(target, signal);
  }
  std::ignore = write(relay_pipe, "", 1);
  errno = saved_errno;
}

}  // namespace

SignalRelay::SignalRelay() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  read_end_ = Descriptor(ends[0]);
  write_end_ = Descriptor(ends[1]);
  relay_pipe = ends[1];
  relay_witness = &witness_;
  latest_stop_signal = 0;

  struct sigaction relay {};
  relay.sa_sigaction = relay_signal;
  relay.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&relay.sa_mask);
  // SIGPIPE and SIGXFSZ are caught, not ignored, because the target would inherit their being ignored.
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ, SIGCHLD, SIGWINCH}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_IGN && signal != SIGCHLD) continue;
    sigaction(signal, &relay, nullptr);
    previous_.emplace_back(signal, before);
  }
}

SignalRelay::~SignalRelay() {
  for (const auto& [signal, action] : previous_) sigaction(signal, &action, nullptr);
}

void SignalRelay::aim_at(pid_t target) {
  relay_target = target;
  if (target > 0 && stop_signal() != 0)
    kill(target, stop_signal());  // It came while the target was starting.
}

int SignalRelay::stop_signal() const {
  return latest_stop_signal;
}

void SignalRelay::clear_wake_up() {
  char bytes[64];
  while (read(read_end_.get(), bytes, sizeof bytes) > 0) {
  }
}

}  // namespace truelap::launch
