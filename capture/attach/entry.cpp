// Records a stretch of a process that was not started by Truelap. The Python package loads this and calls it,
// from one thread at a time; `truelap attend` makes the spool.

#include <dlfcn.h>

#include "capture/attach/redirection.h"
#include "capture/clocks/python_subtraction.h"
#include "capture/inject/injection.h"
#include "capture/spool/process.h"

/// Returns whether CUPTI is following the program. If not, the spool says why. `truelap_end` follows either
/// way.
extern "C" TRUELAP_EXPORT bool truelap_begin(const char* folder) {
  // Loading the driver starts no CUDA.
  if (!dlopen("libcuda.so.1", RTLD_LAZY)) return false;
  if (!truelap::spool::join_run(folder) || !truelap::inject::attach()) return false;
  truelap::attach::redirect_imports();
  return true;
}

extern "C" TRUELAP_EXPORT void truelap_end() {
  truelap::spool::end_run();
  truelap::attach::restore_imports();
  truelap::clocks::stop_watching_subtractions();
  truelap::inject::detach();
}
