#pragma once

#include <gmock/gmock.h>

#include "core/exports/exports.h"
#include "tests/support/synthetic_program.h"

namespace truelap {

using testing::HasSubstr;
using testing::Not;

constexpr const char* hostile_name = "=1+1 <script>alert(\"'\")</script> | ![x](y),";

/// Three wrong host readings of a 2 ms kernel, with "secret" in all that --redact must remove.
inline Capture hostile_capture() {
  SyntheticProgram program("/home/secret folder/bench.cu");
  const StreamId side = program.new_stream(StreamKind::non_blocking);
  for (int round = 0; round < 3; ++round) {
    const Duration start = program.read_clock(10);
    program.launch(2ms, side, hostile_name);
    const Duration stop = program.read_clock(12);
    program.sync();
    program.print("secret " + std::to_string(ns(stop - start)) + " ns\n");
  }
  Trace& trace = program.draft();
  trace.info.command = {"/home/secret/bench", "--token=secret"};
  trace.info.folder = "/home/secret";
  trace.info.host = trace.processes[0].host = "secret-node";
  trace.info.environment = {{"CUDA_VISIBLE_DEVICES", "secret"}};
  trace.info.sweep = SweepPoint{"DATA", "secret.bin"};
  trace.devices[0].uuid = "GPU-secret";
  trace.sources = {{"/home/secret folder/bench.cu", 1, 1}};
  trace.notices = {{"target-crashed", "secret crashed."}};
  const NameId range = program.builder().name("load /home/my secret/data.bin");
  for (const auto& [start, end] : {std::pair{-50, 10}, {-50, 30}, {20, 40}, {30, 30}}) {
    trace.ranges.push_back({time_at(start), time_at(end), 0, range});
  }
  trace.conditions.push_back({.sm_mhz = 1980});
  return {{std::move(program).finish()}};
}

}  // namespace truelap
