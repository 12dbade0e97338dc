// The least that any tracer pays, for overhead.py: CUPTI's records of kernels, copies and memsets, thrown
// away unread.

#include <cupti.h>
#include <stdlib.h>

enum { buffer_size = 256 * 1024 };

static void lend(uint8_t** buffer, size_t* size, size_t* most_records) {
  *buffer = calloc(1, buffer_size);
  *size = buffer_size;
  *most_records = 0;
}

static void take_back(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t) {
  free(buffer);
}

static void check(CUptiResult result) {
  if (result != CUPTI_SUCCESS) abort();
}

int InitializeInjection(void) {
  uint8_t on = 1;
  size_t size = sizeof on;
  check(cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &on));
  check(cuptiActivityRegisterCallbacks(lend, take_back));
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY));
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET));
  return 1;
}
