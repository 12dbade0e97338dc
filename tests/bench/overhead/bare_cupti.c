// The least that any tracer pays, for overhead.py: CUPTI's records of kernels, copies and memsets, thrown
// away unread. With BARE_RANGE=1 they are on only from cuProfilerStart to cuProfilerStop, and with 0 never.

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

static void switch_kinds(CUptiResult (*change)(CUpti_ActivityKind)) {
  check(change(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  check(change(CUPTI_ACTIVITY_KIND_MEMCPY));
  check(change(CUPTI_ACTIVITY_KIND_MEMSET));
}

static void on_range(void*, CUpti_CallbackDomain, CUpti_CallbackId id, const void* call) {
  if (((const CUpti_CallbackData*)call)->callbackSite != CUPTI_API_EXIT || !atoi(getenv("BARE_RANGE")))
    return;
  switch_kinds(id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart ? cuptiActivityEnable : cuptiActivityDisable);
}

int InitializeInjection(void) {
  uint8_t on = 1;
  size_t size = sizeof on;
  check(cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &on));
  check(cuptiActivityRegisterCallbacks(lend, take_back));
  if (getenv("BARE_RANGE")) {
    CUpti_SubscriberHandle subscriber;
    check(cuptiSubscribe(&subscriber, on_range, NULL));
    check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                              CUPTI_DRIVER_TRACE_CBID_cuProfilerStart));
    check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                              CUPTI_DRIVER_TRACE_CBID_cuProfilerStop));
  } else {
    switch_kinds(cuptiActivityEnable);
  }
  return 1;
}
