#include "capture/launch/target.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>

#include "capture/launch/installation.h"

namespace truelap::launch {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t index = 0; index < texts.size(); ++index)
    pointers[index] = const_cast<char*>(texts[index].c_str());
  return pointers;
}

LaunchError launch_error(const std::string& program, int error) {
  const auto because = [&program](std::string_view reason, int status) {
    return LaunchError(fmt::format("cannot run {}: {}", program, reason), status);
  };
  std::error_code ignored;
  const bool is_here = std::filesystem::exists(program, ignored);
  if (error == ENOENT && find_program(program))
    return because("the interpreter that it names is missing", 126);
  if (error == ENOENT || error == ENOTDIR) {
    if (program.find('/') != std::string::npos) return because("there is no such file", 127);
    return because(is_here ? fmt::format("it is not on the PATH. Write ./{} for the one here.", program)
                           : "there is no such program on the PATH",
                   127);
  }
  if (std::filesystem::is_directory(program, ignored)) return because("it is a folder", 126);
  if (error == EACCES) {
    return because("it is not executable. Use chmod +x, or put its interpreter before it.", 126);
  }
  if (error == ENOEXEC) return because("it is no program for this machine, and has no #! line", 126);
  return because(std::strerror(error), 126);
}

}  // namespace

pid_t start_target(const std::vector<std::string>& command, const Environment& environment,
                   OutputRelay& output) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  output.connect(actions);
  pid_t target = 0;
  const int error = posix_spawnp(&target, command.front().c_str(), &actions, nullptr,
                                 pointers_to(command).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  output.close_target_ends();
  if (error != 0) throw launch_error(command.front(), error);
  return target;
}

int wait_for_target(pid_t target, OutputRelay& output, SignalRelay& signals) {
  signals.aim_at(target);
  // The target stays a zombie until signals are aimed elsewhere, so that its id cannot be reused meanwhile.
  for (siginfo_t ended{};
       waitid(P_PID, target, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;) {
    output.pass_on(signals.wake_up(), 1000);
    signals.clear_wake_up();
    output.follow_terminal_size();
  }
  signals.aim_at(0);
  int status = 0;
  waitpid(target, &status, 0);
  return status;
}

}  // namespace truelap::launch
