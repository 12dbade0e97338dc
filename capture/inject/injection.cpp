#include "capture/inject/injection.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "capture/inject/calls.h"
#include "capture/inject/experiment.h"
#include "capture/inject/flusher.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"
#include "capture/inject/streams.h"
#include "capture/spool/sampler.h"
#include "capture/spool/thread_log.h"

namespace truelap::inject {
namespace {

std::int64_t rank_of_process() {
  for (const char* name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const char* text = std::getenv(name);
    char* end = nullptr;
    const std::int64_t rank = text ? std::strtol(text, &end, 10) : -1;
    if (rank >= 0 && end != text && *end == '\0') return rank;
  }
  return -1;
}

void mark_process() {
  char path[sizeof spool::process.folder + 32];
  std::snprintf(path, sizeof path, "%s/%s%d", spool::process.folder, records::cuda_marker, getpid());
  const int file = open(path, O_CREAT | O_WRONLY | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
}

void release_cupti() {
  spool::process.before_clock_read = nullptr;
  stop_tracing();
  stop_following_calls();
}

bool follow_cuda(bool is_late) {
  const spool::Unnoticed unnoticed;
  const std::int64_t start = spool::now();
  spool::note(records::Topic::attached, rank_of_process());
  spool::process.is_fresh_from_fork = false;
  mark_process();
  // A script may have set it after it started.
  if (const char* blocking = std::getenv("CUDA_LAUNCH_BLOCKING"))
    spool::note(records::Topic::launch_blocking, 0, blocking);
  outstanding.forget();
  forget_devices();
  if (spool::process.cupti_taken || !load_libraries() || !follow_calls(start)) return false;
  spool::process.release_cupti = release_cupti;
  experiment::prepare();
  if (!spool::process.control->trace_gpu) follow_logged_calls();
  const bool is_tracing = spool::process.control->trace_gpu && start_tracing(is_late);
  if (is_tracing && !spool::process.before_exit.exchange(flush_for_exit)) {
    std::atexit(flush_for_exit);
    std::at_quick_exit(flush_for_exit);
  }
  if (is_tracing) spool::start_sampling();
  if (const spool::CurrentLog log; log) {
    log->append(records::Overhead{.start = start, .end = spool::now(), .tid = log->tid()});
  }
  return is_tracing;
}

}  // namespace

bool attach() {
  return follow_cuda(true);
}

void detach() {
  if (const auto release = spool::process.release_cupti.exchange(nullptr)) release();
}

}  // namespace truelap::inject

/// The driver calls this from cuInit. Failure is not reported to it: the program runs on, unrecorded.
extern "C" TRUELAP_EXPORT int InitializeInjection() {
  static std::atomic<bool> called = false;
  if (truelap::spool::process.control && !called.exchange(true)) truelap::inject::follow_cuda(false);
  return 1;
}
