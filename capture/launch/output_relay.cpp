#include "capture/launch/output_relay.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/model/error.h"

namespace truelap::launch {
namespace {

bool open_terminal_like(int output, Descriptor& our_end, Descriptor& target_end) {
  termios settings{};
  if (tcgetattr(output, &settings) != 0) return false;
  our_end = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  if (!our_end || unlockpt(our_end.get()) != 0) return false;
  target_end = Descriptor(open(ptsname(our_end.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  settings.c_oflag &= ~tcflag_t{OPOST};  // The real terminal translates line ends.
  return target_end && tcsetattr(target_end.get(), TCSANOW, &settings) == 0;
}

bool outputs_are_one() {
  struct stat out {};
  struct stat error {};
  return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 && out.st_dev == error.st_dev &&
         out.st_ino == error.st_ino;
}

/// Returns errno, or 0.
int write_through(int output, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(output, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{output, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

OutputRelay::OutputRelay(Keep keep) : keep_(std::move(keep)) {
  if (!keep_) return;
  channels_.push_back({{STDOUT_FILENO}});
  if (!outputs_are_one()) channels_.emplace_back();
  channels_.back().outputs.push_back(STDERR_FILENO);
  for (Channel& channel : channels_) {
    if (open_terminal_like(channel.outputs.front(), channel.our_end, channel.target_end)) continue;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    channel.our_end = Descriptor(ends[0]);
    channel.target_end = Descriptor(ends[1]);
  }
  follow_terminal_size();
  std::vector<int> ends;
  ends.reserve(channels_.size());
  for (const Channel& channel : channels_) ends.push_back(channel.our_end.get());
  heir_ = RelayHeir(
      ends, [this](std::size_t index) { channels_.at(index).our_end = {}; },
      [this] {
        keep_ = [](bool, std::string_view) {};
        while (is_open()) pass_on(-1, -1);
      });
}

void OutputRelay::connect(posix_spawn_file_actions_t& actions) const {
  for (const Channel& channel : channels_) {
    for (const int output : channel.outputs) {
      posix_spawn_file_actions_adddup2(&actions, channel.target_end.get(), output);
    }
  }
}

void OutputRelay::close_target_ends() {
  for (Channel& channel : channels_) channel.target_end = {};
}

bool OutputRelay::pass_on(int wake_up, int timeout_ms) {
  std::vector<pollfd> watched;
  watched.reserve(channels_.size() + 1);
  for (const Channel& channel : channels_) watched.push_back({channel.our_end.get(), POLLIN, 0});
  watched.push_back({wake_up, POLLIN, 0});
  if (poll(watched.data(), watched.size(), timeout_ms) <= 0) return false;

  bool any = false;
  std::array<char, 65536> buffer;
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    Channel& channel = channels_[index];
    if (watched[index].revents == 0) continue;
    const ssize_t size = read(channel.our_end.get(), buffer.data(), buffer.size());
    const std::string_view bytes(buffer.data(), std::max<ssize_t>(size, 0));
    keep_(channel.outputs.front() == STDERR_FILENO, bytes);
    any = any || size > 0;
    const int error = write_through(channel.outputs.front(), bytes);
    const bool is_unread = error == EPIPE || error == EIO;
    if (!is_unread && error != 0) write_error_ = error;
    if (size > 0 && !is_unread) continue;
    // Closing our end gives the target the broken pipe that it would have had.
    channel.our_end = {};
    heir_.tell_to_close(index);
  }
  return any;
}

bool OutputRelay::is_open() const {
  return std::any_of(channels_.begin(), channels_.end(), [](const Channel& c) { return bool(c.our_end); });
}

void OutputRelay::follow_terminal_size() const {
  for (const Channel& channel : channels_) {
    winsize size{};
    if (ioctl(channel.outputs.front(), TIOCGWINSZ, &size) == 0)
      ioctl(channel.our_end.get(), TIOCSWINSZ, &size);
  }
}

}  // namespace truelap::launch
