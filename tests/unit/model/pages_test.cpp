#include <gmock/gmock.h>

#include <random>

#include "core/model/packed_list.h"
#include "core/model/trace_builder.h"

namespace truelap {
namespace {

TEST(PackedInts, GiveBackValuesOfEveryWidth) {
  std::mt19937_64 random(1);
  for (unsigned bits = 0; bits <= 56; ++bits) {
    for (const auto trend : {PackedInts::Trend::level, PackedInts::Trend::rising}) {
      std::vector<std::int64_t> values(1 + random() % 700);
      for (std::int64_t& value : values)
        value = ns(earliest_time) + static_cast<std::int64_t>(random() & ~(UINT64_MAX << bits));
      if (random() % 2 == 0) std::ranges::sort(values);
      const PackedInts packed(values, trend);
      for (std::size_t at = 0; at < values.size(); ++at)
        ASSERT_EQ(packed[at], values[at]) << bits << " bits, at " << at;
      std::vector<std::int64_t> block(std::min(values.size(), PackedInts::block_size));
      packed.unpack(0, block);
      ASSERT_TRUE(std::equal(block.begin(), block.end(), values.begin())) << bits << " bits";
    }
  }
}

TEST(PackedInts, EvenStepsTakeNoBits) {
  std::vector<std::int64_t> values(25'600);
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = static_cast<std::int64_t>(1'000'000 + 4200 * at);
  const PackedInts packed(values, PackedInts::Trend::rising);
  EXPECT_LT(packed.bytes(), values.size() / 8);
}

TEST(PackedList, FindsPlacesAmongItsPackedAndItsRecentValues) {
  IdList list;
  std::vector<std::uint32_t> plain;
  std::mt19937 random(2);
  for (std::uint32_t value = 0; plain.size() < 9000; value += random() % 5) {
    list.push_back(value);
    plain.push_back(value);
  }
  EXPECT_TRUE(std::ranges::equal(list, plain));
  IdList::Reader reader(list);
  for (std::size_t place = plain.size(); place-- > 0;) ASSERT_EQ(reader[place], plain[place]);
  for (std::uint32_t value = 0; value < plain.back() + 2; ++value) {
    ASSERT_EQ(list.place_of(value), std::ranges::lower_bound(plain, value) - plain.begin());
    ASSERT_EQ(list.place_of(value, random() % (plain.size() + 1)), list.place_of(value));
  }
}

/// Calls from three threads one after the other, as a spool has them, and operations in no order. Many start
/// together.
std::shared_ptr<const Trace> built(unsigned seed, std::optional<unsigned> page_bits) {
  TraceBuilder builder;
  if (page_bits) builder.pack_as_it_grows(*page_bits);
  Trace& draft = builder.draft();
  draft.devices.emplace_back();
  const StreamId stream = builder.stream({builder.process(1)});
  const WorkId work = builder.work({.name = builder.name("kernel")});
  const ApiId api = builder.api({"cuLaunchKernel", ApiKind::launch});
  std::mt19937 random(seed);
  for (int tid = 0; tid < 3; ++tid) {
    Time now{};
    for (std::uint32_t left = 1 + random() % 200; left > 0; --left) {
      now += Duration(random() % 4);
      draft.calls.push_back({now, now + Duration(random() % 50), builder.thread(0, tid), api, UINT16_MAX,
                             random() % 2 == 0 ? stream : no_id, static_cast<EventId>(random())});
    }
  }
  std::vector<CallId> changed;
  for (CallId id = 0; id < draft.calls.size(); id += 1 + random() % 40) changed.push_back(id);
  draft.calls.change_rows(changed, [](Call& call) { call.flags = call_flag::empty; });
  for (std::uint32_t left = random() % 300; left > 0; --left) {
    const Time start = time_at(static_cast<std::int64_t>(random() % 300));
    const CallId call = random() % draft.calls.size();
    draft.operations.push_back(
        {start, start + Duration(random() % 20), left % 7 == 0 ? no_id : call, stream, work});
    if (left % 10 == 0) draft.elapsed_times.push_back({call});
  }
  return std::move(builder).finish();
}

TEST(PagedTable, IsBuiltAndSortedAsAPlainOneIs) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const auto plain = built(seed, std::nullopt), paged = built(seed, seed % 6);
    ASSERT_TRUE(paged->calls.is_paged());
    EXPECT_TRUE(*paged == *plain) << "seed " << seed;
    EXPECT_EQ(extent(*paged), extent(*plain));
    EXPECT_GT(std::ranges::count(plain->calls.plain().column<&Call::flags>(), call_flag::empty), 0);
  }
}

TEST(PagedTable, AScanGivesTheMembersThatItNames) {
  for (const unsigned bits : {0, 3, 8, 9}) {
    const auto trace = built(4, bits);
    CallId next = 0;
    trace->calls.scan<&Call::end, &Call::event, &Call::stream>([&](CallId id, const Call& call) {
      const Call whole = trace->calls[next];
      EXPECT_EQ(std::tuple(id, call.interval().length(), call.event, call.stream),
                std::tuple(next++, whole.interval().length(), whole.event, whole.stream));
    });
    EXPECT_EQ(next, trace->calls.size());
  }
}

TEST(PagedTable, AReaderGivesTheSameRowsInAnyOrder) {
  std::mt19937 random(3);
  for (const unsigned bits : {3, 8, 11}) {
    Operations rows;
    rows.pack_as_it_grows(bits);
    for (std::int64_t at = 0; at < 9000; ++at)
      rows.push_back({time_at(50 * at), time_at(50 * at + random() % 900), at % 9 == 0 ? no_id : CallId(at)});
    OperationReader reader(rows);
    for (std::uint32_t at = 0; at < 4 * rows.size(); ++at) {
      const std::uint32_t id = (at % 5 == 0 ? random() : at / 2 + random() % 300) % rows.size();
      ASSERT_EQ(std::pair(reader[id].interval(), reader[id].call),
                std::pair(rows[id].interval(), rows[id].call))
          << id;
    }
  }
}

TEST(PagedTable, HoldsTheValuesOfClocksThatAreCenturiesApart) {
  constexpr Duration far{(std::int64_t{1} << 62) - 1};
  ClockReads plain, paged;
  paged.pack_as_it_grows(2);
  for (const Duration value : {far, -far, 0ns, -1ns, 4'294'967'296ns, far - 1s, 7ns, -3'000'000'000ns}) {
    for (ClockReads* reads : {&plain, &paged}) reads->push_back({time_at(reads->size()), value});
  }
  paged.pack_held();
  EXPECT_TRUE(paged == plain);
}

TEST(PagedTable, FindsRowsByTimeAsAScanDoes) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const auto trace = built(seed, seed % 6);
    const Calls& calls = trace->calls;
    for (Time time = time_at(-1); time < time_at(400); time += 3ns) {
      CallId starting = 0, reaching = 0;
      while (starting < calls.size() && calls[starting].start < time) ++starting;
      while (reaching < calls.size() && calls[reaching].end <= time) ++reaching;
      ASSERT_EQ(calls.first_from(time), starting) << "seed " << seed;
      ASSERT_EQ(calls.next_reaching(0, time), reaching) << "seed " << seed;
    }
  }
}

TEST(PageSource, KeepsToItsBudgetAndReadsADroppedPageAgain) {
  std::vector<std::int64_t> wide(1 << 20);
  for (std::size_t at = 0; at < wide.size(); at += 2) wide[at] = ns(latest_time);
  Page page;
  page.columns[0] = {wide, PackedInts::Trend::level};
  constexpr std::size_t pages = 30;  // Of 7 MB each.
  std::size_t reads = 0;
  const std::size_t before = page_bytes();
  {
    const PageSource source(
        pages, [&](std::size_t) { return ++reads, page; }, nullptr);
    const auto read_all = [&source] {
      for (std::size_t number = 0; number < pages; ++number) source.page(number);
    };
    {
      const RoomForPages room;
      read_all();
      read_all();
      EXPECT_EQ(reads, pages);
    }
    EXPECT_LE(page_bytes(), std::size_t{96} << 20);
    source.page(pages - 1);
    EXPECT_EQ(reads, pages);
    source.page(0);
    EXPECT_EQ(reads, pages + 1);
  }
  EXPECT_LE(page_bytes(), before);
}

}  // namespace
}  // namespace truelap
