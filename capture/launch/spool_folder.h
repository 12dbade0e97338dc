#pragma once

// A spool on disk: a private folder with one numbered folder for each run.

#include <filesystem>
#include <vector>

#include "capture/launch/stamped_file.h"
#include "core/model/trace.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

// The launcher's own files in a run's folder.
constexpr const char* start_name = "start.truelap";
constexpr const char* output_name = "output";
constexpr const char* conditions_name = "conditions";
constexpr std::size_t most_output = 16 << 20;

/// Makes the folder, and removes it again unless it is kept.
class Spool {
 public:
  /// An empty `parent` means the folder for temporary files. Throws Error.
  explicit Spool(const std::filesystem::path& parent);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  const std::filesystem::path& path() const { return path_; }
  void keep(bool kept) { kept_ = kept; }
  bool is_kept() const { return kept_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;  // Tells a spool in use from an abandoned one.
  bool kept_ = false;
};

/// One run's folder, as the launcher writes it.
class RunSpool {
 public:
  /// `start` holds what is known before the run: its info and notices. Throws Error.
  RunSpool(std::filesystem::path folder, const records::Control& control, const Trace& start);

  const std::filesystem::path& folder() const { return folder_; }
  void add_output(bool is_stderr, std::string_view bytes) { output_.append(is_stderr, bytes); }
  /// The processes that started CUDA and are still running.
  std::vector<int> running_cuda_processes() const;
  /// The names of all the run's processes that are still running.
  std::vector<std::string> running_processes() const;
  /// `status` is as waitpid gives it.
  void end(int status, bool was_interrupted);

 private:
  std::filesystem::path folder_;
  Descriptor control_;
  StampedFile output_;
};

/// Its `magic` is wrong if the folder has none.
records::Control read_control(const std::filesystem::path& folder);

struct FoundSpool {
  std::filesystem::path path;
  bool is_in_use = false;  ///< Its `truelap record` is running.
};

/// This user's spools in `place`, or in the folder for temporary files if that is empty; the latest last.
std::vector<FoundSpool> spools_in(const std::filesystem::path& place);

std::string not_a_spool(const std::filesystem::path& path);

}  // namespace truelap::launch
