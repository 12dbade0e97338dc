#pragma once

#include <memory>
#include <random>

#include "core/model/trace_builder.h"

namespace truelap::store {

/// A made-up trace with something other than the default in every field. The version 1 fixture holds
/// `full_trace(300)`, so what this returns must not change.
inline std::shared_ptr<const Trace> full_trace(std::uint32_t rows) {
  TraceBuilder builder;
  Trace& t = builder.draft();
  t.info = {RunKind::counters,
            "tool",
            true,
            {"./a b", ""},
            "/opt",
            "node",
            {{"A", "1"}},
            1'700'000'000'000'000'001,
            "580",
            "13.0",
            3,
            9,
            false,
            SweepPoint{"N", "4"}};
  t.gaps = {{GapKind::paused, {time_at(-5), time_at(7)}, 0, UINT64_MAX}, {}};
  t.notices = {{"id", "message"}};
  t.output = {{time_at(4), true, std::string("a\0\xFF\n", 4)}};
  t.processes = {{11, "python", "node", 2}, {12, "", "", {}}};
  t.threads = {{1, 13, "main"}, {0, 14, ""}};
  t.devices = {{1, "GPU", "uuid", 132, 1'980'000'000}, {}};
  t.streams = {{1, 1, 5, 7, StreamKind::blocking}, {}};
  t.names = {"", "'); DROP TABLE runs; --"};
  t.works = {{WorkKind::graph, 1, {1, 2, 3}, {4, 5, 6}, 32, 1ULL << 40}, {}};
  t.apis = {{"cuLaunchKernel", ApiKind::launch}, {}};
  t.clocks = {{"clock_gettime", "CLOCK_REALTIME", ClockKind::settable, 4ms}, {}};
  t.frames = {{FrameKind::python, "f", "a.py", 3, "lib.so", 76}, {}};
  t.sites = {{{1, 0}}, {}, {{0}}};
  t.sources = {{"a.py", 100, UINT32_MAX}};
  t.summaries = {{1, no_id, 1, {}, {}}, {0, 1, 50, 9us, {{"cycles", "cycle", 1e15}, {"share", "%", 0.1}}}};
  std::mt19937_64 random(1);
  const auto below = [&random](std::uint64_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  Time now = time_at(-1000);
  for (std::uint32_t row = 0; row < rows; ++row) {
    now += Duration{below(5000)};
    const Time end = row == 7 ? latest_time : now + Duration{below(100'000)};
    t.calls.push_back({now, end, below(2), ApiId(below(2)), std::uint16_t(random()), below(3) - 1,
                       below(no_id), below(4) - 1, std::uint8_t(random())});
    t.operations.push_back({now, end, below(rows + 1) - 1, below(2), below(2)});
    t.elapsed_times.push_back({row, below(9), below(9) - 1, below(no_id)});
    t.event_stamps.push_back({row, below(9), end});
    t.clock_reads.push_back({now, Duration{random() >> 3}, below(2), ClockId(below(2)), below(3), below(9)});
    t.overheads.push_back({now, end, below(2), OverheadKind(below(3))});
    t.ranges.push_back({now, end, below(2), below(2)});
    t.conditions.push_back({now, below(2), int(below(2000)), -1, INT32_MIN, INT32_MAX, int(row), 1});
  }
  return std::move(builder).finish();
}

}  // namespace truelap::store
