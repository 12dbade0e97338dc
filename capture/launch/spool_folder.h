#pragma once

// A spool on disk: a private folder with one numbered folder for each run.

#include <filesystem>
#include <optional>
#include <vector>

#include "capture/launch/descriptor.h"
#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

/// The clock of the spool's stamps.
std::int64_t spool_stamp();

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
  /// Output past the first 16 MiB is not kept.
  void add_output(bool is_stderr, std::string_view bytes);
  /// The processes that started CUDA and are still running.
  std::vector<int> running_cuda_processes() const;
  /// `status` is as waitpid gives it.
  void end(int status);

 private:
  std::filesystem::path folder_;
  Descriptor control_;
  Descriptor output_;
  std::size_t output_bytes_ = 0;
};

/// Reads a run's folder into an empty builder, and returns its control block. Throws Error.
records::Control read_run(const std::filesystem::path& folder, ModuleFiles& modules, TraceBuilder& builder);

/// All runs of a spool whose recording did not finish. Throws Error.
Capture recover_spool(const std::filesystem::path& spool);

/// The latest of this user's spools in the folder for temporary files that no recording is using.
std::optional<std::filesystem::path> latest_abandoned_spool();

}  // namespace truelap::launch
