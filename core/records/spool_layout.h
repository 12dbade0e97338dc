#pragma once

// A spool is a folder with one control file and one log per thread of the target. Both are mapped into the
// target, so what was written survives however it ends. Times are CLOCK_MONOTONIC_RAW nanoseconds.

#include <cstddef>
#include <cstdint>

namespace truelap::records {

constexpr std::uint64_t spool_magic = 0x314c4f4f50534c54;  // "TLSPOOL1"; the digit is the layout's version.
constexpr const char* spool_variable = "TRUELAP_SPOOL";
/// If this is set, the recorder leaves Python's types and code as they are.
constexpr const char* no_patch_variable = "TRUELAP_NO_PYTHON_PATCH";
/// If this is set, no thread samples the others.
constexpr const char* no_sampling_variable = "TRUELAP_NO_SAMPLING";
/// If this is set, the threads of a process without Python are sampled, by a signal.
constexpr const char* native_sampling_variable = "TRUELAP_SAMPLE_NATIVE";
/// If this is set, unified memory's migrations are not traced.
constexpr const char* no_migrations_variable = "TRUELAP_NO_MIGRATIONS";
/// If this is set, graphs are traced whole even in a run with pauses.
constexpr const char* whole_graphs_variable = "TRUELAP_WHOLE_GRAPHS";
/// Set in the runs of `truelap verify`: an Intervention, the nanoseconds after which a wait is given up, and
/// then each site's fingerprint and roles. All are hexadecimal, parted by spaces.
constexpr const char* experiment_variable = "TRUELAP_EXPERIMENT";
/// The model's Experiment.
enum class Intervention : std::uint8_t { none, untraced, wait, cold, hold };
constexpr std::uint8_t starts_span = 1, stops_span = 2;
constexpr std::size_t most_intervened_sites = 512;
constexpr const char* control_name = "control";
constexpr const char* log_suffix = ".log";
/// An empty file with this prefix and a process id marks a process that started CUDA.
constexpr const char* cuda_marker = "cuda-";
constexpr std::int64_t never = INT64_MAX;

enum class CaptureRange : std::uint8_t { whole, profiler_api, nvtx };

/// Written by the launcher, shared by every process of the run.
struct Control {
  std::uint64_t magic = spool_magic;
  std::int64_t zero = 0;
  std::int64_t from = 0;
  std::int64_t until = never;  ///< The process that passes `byte_limit` moves it to that moment.
  std::int64_t ended = never;  ///< When the target did.
  std::uint64_t byte_limit = UINT64_MAX;
  std::uint64_t bytes = 0;
  std::uint32_t threads_without_log = 0;
  std::int32_t wait_status = 0;  ///< Valid once `ended` is.
  std::uint8_t limit_reached = 0;
  std::uint8_t trace_gpu = 1;
  std::uint8_t graph_nodes = 0;
  std::uint8_t event_timestamps = 0;
  std::uint8_t prefer_loaded_cupti = 1;
  CaptureRange range = CaptureRange::whole;
  char range_name[250] = {};
  char cupti[4096] = {};  ///< The library to load; empty if none was found.

  std::int64_t keep = 0;                    ///< How much of the past is wanted; zero for all.
  std::int64_t trimmed_before = 0;          ///< What is older may have been removed.
  std::int64_t range_closed = 0;            ///< When a process last closed its capture range.
  std::uint64_t process_namespace = 0;      ///< The launcher's, if it needs to know when a thread has ended.
  std::uint32_t has_other_process_ids = 0;  ///< A process is in another.
  std::uint32_t was_interrupted = 0;        ///< Valid once `ended` is.
};
/// The spools of release 0.1 end there.
constexpr std::size_t first_control_size = 4416;
static_assert(offsetof(Control, keep) == first_control_size && sizeof(Control) == 4456);

/// Its inode names the namespace of the caller's process ids.
constexpr const char* own_process_namespace = "/proc/self/ns/pid";

/// A log is this header, then the window that the thread writes into, then every earlier filling of the
/// window. Its records are `spilled` bytes after the window, then `written - spilled` bytes in it.
struct LogHeader {
  std::uint64_t magic = spool_magic;
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::int64_t image = 0;  ///< When the process last forked or exec'd, which tells reused ids apart.
  std::uint64_t spilled = 0;
  std::uint64_t written = 0;
  std::uint64_t lost = 0;  ///< Records dropped because the disk took no more.
  std::int64_t lost_from = never;
  char thread_name[16] = {};
  char process_name[56] = {};
};
static_assert(sizeof(LogHeader) == 128);

constexpr std::uint32_t log_head_size = 64 * 1024;
constexpr std::uint32_t window_size = log_head_size - sizeof(LogHeader);

}  // namespace truelap::records
