#include "core/model/pages.h"

#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <list>
#include <mutex>

#include "core/model/bulk_store.h"

namespace truelap {
namespace {

/// Some 15 million rows, which is several times what a view shows in detail.
constexpr std::size_t browsing_budget = std::size_t{96} << 20;

struct Slot {
  std::shared_ptr<const Page> page;
  std::list<Slot*>::iterator place;  ///< Valid while it has a page.
};

struct PageCache {
  std::mutex mutex;
  std::list<Slot*> by_age;
  std::size_t bytes = 0;
  std::size_t heap_bytes = 0;
  std::size_t dropped = 0;  ///< Since memory was last given back.
  int rooms = 0;

  std::size_t used() const { return rooms > 0 ? heap_bytes : bytes; }
  std::size_t budget() const {
    static const std::size_t quarter = sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
    return rooms > 0 ? std::max(quarter, browsing_budget) : browsing_budget;
  }
  void drop(Slot& slot) {
    bytes -= slot.page->bytes();
    heap_bytes -= slot.page->heap_bytes();
    by_age.erase(slot.place);
    slot.page.reset();
  }
  /// It unlocks.
  void keep_to_budget(std::unique_lock<std::mutex>& lock) {
    while (used() > budget()) {
      dropped += by_age.front()->page->bytes();
      drop(*by_age.front());
    }
    // The next pages may be read by a thread with a heap of its own, which would not use that memory again.
    const bool is_much = dropped > browsing_budget / 4;
    if (is_much) dropped = 0;
    lock.unlock();
    if (is_much) return_free_memory();
  }
};

PageCache& page_cache() {
  // Never destroyed, since a trace in a static variable may go after it would.
  static auto* const cache = new PageCache;
  return *cache;
}

}  // namespace

std::size_t Page::bytes() const {
  std::size_t all = sizeof *this;
  for (const PackedInts& column : columns) all += column.bytes();
  return all;
}

std::size_t Page::heap_bytes() const {
  std::size_t all = sizeof *this;
  for (const PackedInts& column : columns) all += column.heap_bytes();
  return all;
}

struct PageSource::Slots : std::vector<Slot> {
  using vector::vector;
};

PageSource::PageSource(std::size_t count, std::function<Page(std::size_t)> read,
                       std::shared_ptr<const Outline> outline)
    : slots_(std::make_unique<Slots>(count)), read_(std::move(read)), outline_(std::move(outline)) {}

PageSource::~PageSource() {
  const std::lock_guard lock(page_cache().mutex);
  for (Slot& slot : *slots_) {
    if (slot.page) page_cache().drop(slot);
  }
}

std::shared_ptr<const Page> PageSource::page(std::size_t number) const {
  PageCache& cache = page_cache();
  Slot& slot = (*slots_)[number];
  std::unique_lock lock(cache.mutex);
  if (!slot.page) {
    lock.unlock();
    auto page = std::make_shared<const Page>(read_(number));
    lock.lock();
    if (!slot.page) {
      cache.bytes += page->bytes();
      cache.heap_bytes += page->heap_bytes();
      slot = {std::move(page), cache.by_age.insert(cache.by_age.end(), &slot)};
    }
  }
  cache.by_age.splice(cache.by_age.end(), cache.by_age, slot.place);
  std::shared_ptr<const Page> found = slot.page;
  cache.keep_to_budget(lock);
  return found;
}

RoomForPages::RoomForPages() {
  const std::lock_guard lock(page_cache().mutex);
  ++page_cache().rooms;
}

RoomForPages::~RoomForPages() {
  PageCache& cache = page_cache();
  std::unique_lock lock(cache.mutex);
  --cache.rooms;
  cache.keep_to_budget(lock);
}

bool RoomForPages::is_full() const {  // NOLINT(readability-convert-member-functions-to-static)
  const std::lock_guard lock(page_cache().mutex);
  return page_cache().used() + browsing_budget / 2 > page_cache().budget();
}

void return_free_memory() {
  malloc_trim(0);
  bulk_store().let_go();
}

std::size_t page_bytes() {
  const std::lock_guard lock(page_cache().mutex);
  return page_cache().bytes;
}

std::shared_ptr<const Page> Pages::page(std::size_t number) const {
  bulk_store().let_go_now_and_then();
  return source ? source->page(number) : kept[number];
}

void Pages::renew_key() {
  // Far enough apart for any number of pages, and never zero, which is what a thread starts with.
  static std::atomic<std::uint64_t> last = 0;
  key = last += std::uint64_t{1} << 32;
}

}  // namespace truelap
