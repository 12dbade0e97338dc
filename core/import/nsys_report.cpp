// A .nsys-rep file has no published format, so Nsight Systems itself exports it.

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "core/import/importers.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"
#include "core/store/database.h"

namespace truelap::importers {
namespace {

class ExportFolder {
 public:
  ExportFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "truelap-nsys-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
      throw Error(fmt::format("cannot make {}: {}", pattern, std::strerror(errno)));
    path_ = pattern;
  }
  ExportFolder(const ExportFolder&) = delete;
  ExportFolder& operator=(const ExportFolder&) = delete;
  ~ExportFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Whether the program succeeded; nothing if it could not be started.
std::optional<bool> run_logged(std::vector<std::string> command, const std::filesystem::path& log,
                               const Progress& progress) {
  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return std::nullopt;
  int status = 0;
  try {
    for (; waitpid(child, &status, WNOHANG) == 0; std::this_thread::sleep_for(20ms)) progress(0);
  } catch (const Cancelled&) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    throw;
  }
  return status == 0;
}

}  // namespace

Imported import_nsys_report(const std::filesystem::path& path, const Progress& progress) {
  const ExportFolder folder;
  const std::filesystem::path exported = folder.path() / "report.sqlite";
  const std::filesystem::path log = folder.path() / "log";
  // nsys goes by the file's extension, and expands % in names.
  const std::filesystem::path link =
      folder.path() / (path.extension() == ".qdrep" ? "report.qdrep" : "report.nsys-rep");
  std::filesystem::create_symlink(std::filesystem::absolute(path), link);
  const std::optional<bool> succeeded =
      run_logged({"nsys", "export", "--type", "sqlite", "--output", exported, link}, log, progress);
  if (!succeeded) {
    throw Error(
        "it is an Nsight Systems report, and nsys is not on the PATH. Where it is installed, run: "
        "nsys export --type sqlite --output report.sqlite REPORT.nsys-rep");
  }
  Imported trace;
  if (*succeeded && exists(exported))
    trace = import_nsys_sqlite(store::Database::open_untrusted(exported), progress);
  if (trace) return trace;
  std::string said;
  std::getline(std::ifstream(log), said, '\0');
  std::replace(said.begin(), said.end(), '\n', ' ');
  throw Error(fmt::format(
      "nsys could not export it (it must be no older than the nsys that made the report): {:.500}",
      trimmed(said)));
}

}  // namespace truelap::importers
