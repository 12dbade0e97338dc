#include "capture/launch/group_witness.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <system_error>

namespace truelap::launch {
namespace {

[[noreturn]] void answer_questions(int socket, std::size_t command_size) {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  // Under Truelap's name, `pkill truelap` would look like a signal to the group.
  prctl(PR_SET_NAME, "group-witness");
  std::memset(program_invocation_name, 0, command_size);
  dup2(socket, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  // A scheduler signals a job's processes one by one.
  const timespec patience{.tv_sec = 0, .tv_nsec = 20'000'000};
  for (int signal = 0; read(STDIN_FILENO, &signal, sizeof signal) == sizeof signal;) {
    sigemptyset(&signals);
    sigaddset(&signals, signal);
    const bool answer = sigtimedwait(&signals, nullptr, &patience) == signal;
    send(STDIN_FILENO, &answer, sizeof answer, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

GroupWitness::GroupWitness() {
  std::ifstream file("/proc/self/cmdline");
  const std::string command(std::istreambuf_iterator<char>(file), {});
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor its_end(ends[1]);
  const timeval longest_wait{.tv_sec = 1, .tv_usec = 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &longest_wait, sizeof longest_wait);
  child_ = fork();
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child_ == 0) answer_questions(its_end.get(), command.size());
}

GroupWitness::~GroupWitness() {
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

bool GroupWitness::had(int signal) const {
  bool answer = false;
  return send(socket_.get(), &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
         read(socket_.get(), &answer, sizeof answer) > 0 && answer;
}

}  // namespace truelap::launch
