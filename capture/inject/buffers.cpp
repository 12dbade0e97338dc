#include "capture/inject/buffers.h"

#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <bitset>
#include <cstdlib>

#include "capture/inject/activity.h"
#include "capture/inject/libraries.h"

namespace truelap::inject {
namespace {

constexpr std::size_t buffer_size = 256 * 1024;
constexpr std::size_t pooled_buffers = 256;
constexpr std::size_t touched_at_start = 8;
constexpr std::size_t smallest_operation = 32;

struct Slot {
  std::atomic<bool> lent;
  std::bitset<buffer_size / smallest_operation> saved;  // By offset.
};

std::uint8_t* pool = nullptr;
std::array<Slot, pooled_buffers> slots;
std::atomic<bool> is_discarding = false;
// Keeps a buffer from being cleared while it is looked into. A launching thread never takes it to borrow one.
pthread_mutex_t reading_buffers = PTHREAD_MUTEX_INITIALIZER;

template <class Visit>
void for_each_activity(std::uint8_t* buffer, std::size_t size, Visit visit) {
  CUpti_Activity* activity = nullptr;
  while (cuda.cuptiActivityGetNextRecord(buffer, size, &activity) == CUPTI_SUCCESS &&
         activity->kind != CUPTI_ACTIVITY_KIND_INVALID) {
    visit(*activity);
  }
}

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = buffer_size;
  *most_records = 0;
  // The lowest free slot, so that a steady run keeps to a few pages.
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (!slots[index].lent.load(std::memory_order_relaxed) && !slots[index].lent.exchange(true)) {
      *buffer = pool + index * buffer_size;
      return;
    }
  }
  *buffer = static_cast<std::uint8_t*>(std::calloc(1, buffer_size));
}

void take_back_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t,
                      std::size_t filled) {
  const spool::Unnoticed unnoticed;
  std::size_t dropped = 0;
  if (cuda.cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS && dropped > 0 &&
      !is_discarding) {
    spool::note(records::Topic::dropped, static_cast<std::int64_t>(dropped));
  }
  if (!buffer) return;
  if (const spool::CurrentLog log; log && !is_discarding) {
    for_each_activity(buffer, filled, [&log](const auto& activity) { log_activity(*log, activity, false); });
  }
  const std::size_t index =
      (reinterpret_cast<std::uintptr_t>(buffer) - reinterpret_cast<std::uintptr_t>(pool)) / buffer_size;
  if (index >= slots.size()) return std::free(buffer);
  pthread_mutex_lock(&reading_buffers);
  std::memset(buffer, 0, std::min(buffer_size, filled + 4096));
  slots[index].saved.reset();
  slots[index].lent = false;
  pthread_mutex_unlock(&reading_buffers);
}

/// A CUPTI that cannot be switched off has gone on tracing since the last run.
void discard_leftovers() {
  is_discarding = true;
  cuda.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  is_discarding = false;
  // A buffer that is still out went to another of CUPTI's clients.
  pthread_mutex_lock(&reading_buffers);
  for (Slot& slot : slots) {
    if (slot.lent) slot.saved.set();
  }
  pthread_mutex_unlock(&reading_buffers);
}

}  // namespace

bool lend_buffers() {
  const bool is_again = pool != nullptr;
  void* memory = is_again ? pool
                          : mmap(nullptr, pooled_buffers * buffer_size, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return succeeded(CUPTI_ERROR_OUT_OF_MEMORY, "reserving buffers");
  if (!is_again) std::memset(memory, 0, touched_at_start * buffer_size);
  pool = static_cast<std::uint8_t*>(memory);

  // Both spare the launching thread work. The second, one buffer per thread, cannot safely be flushed from
  // another thread before 12.6 Update 2.
  constexpr auto per_thread_buffers = static_cast<CUpti_ActivityAttribute>(9);
  for (const auto attribute : {CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, per_thread_buffers}) {
    std::uint8_t on = attribute != per_thread_buffers || cuda.version >= records::cupti_12_8;
    std::size_t size = sizeof on;
    cuda.cuptiActivitySetAttribute(attribute, &size, &on);
  }
  if (!succeeded(cuda.cuptiActivityRegisterCallbacks(lend_buffer, take_back_buffer), "registering buffers"))
    return false;
  if (is_again) discard_leftovers();
  return true;
}

void save_withheld_operations() {
  const spool::CurrentLog log;
  for (std::size_t index = 0; log && index < slots.size(); ++index) {
    Slot& slot = slots[index];
    if (!slot.lent) continue;
    std::uint8_t* buffer = pool + index * buffer_size;
    pthread_mutex_lock(&reading_buffers);
    // The margin keeps a record that is being written at the very end from being read past the buffer.
    for_each_activity(buffer, buffer_size - 512, [&](const CUpti_Activity& activity) {
      auto saved =
          slot.saved[(reinterpret_cast<const std::uint8_t*>(&activity) - buffer) / smallest_operation];
      if (saved || !is_finished_operation(activity)) return;
      saved = true;
      log_activity(*log, activity, true);
    });
    pthread_mutex_unlock(&reading_buffers);
  }
}

}  // namespace truelap::inject
