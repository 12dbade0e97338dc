#include "tests/bench/files/inputs.h"

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "core/model/trace_builder.h"
#include "core/store/capture_file.h"
#include "tests/bench/support/plain_tables.h"

namespace truelap {
namespace {

constexpr std::uint32_t kernel_kinds = 200;
constexpr std::uint32_t stream_count = 32;

struct Launch {
  std::int64_t call_start = 0;
  std::int64_t call_end = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint32_t stream = 0;
  std::uint32_t kernel = 0;
};

class Launches {
 public:
  Launch next() {
    const std::int64_t call = last_.call_end + 500 + below(4000);
    const std::int64_t start = call + 5000 + below(12'000);
    return last_ = {call,
                    call + 2500 + below(3000),
                    start,
                    start + 1000 + below(100'000),
                    below(stream_count),
                    below(kernel_kinds)};
  }

 private:
  std::uint32_t below(std::uint32_t limit) { return random_() % limit; }
  std::mt19937 random_{1};
  Launch last_;
};

std::string kernel_name(std::uint32_t kernel) {
  return fmt::format(
      "void synthetic::elementwise_kernel<{}, synthetic::Functor<float, float>, synthetic::Array<char*, 3> >"
      "(int, synthetic::Functor<float, float>, synthetic::Array<char*, 3>)",
      kernel);
}

}  // namespace

void write_synthetic_capture(const std::filesystem::path& path, std::uint32_t operations) {
  TraceBuilder builder;
  Trace& trace = builder.draft();
  trace.info.synthetic = true;
  trace.devices.resize(1);
  const ThreadId thread = builder.thread(builder.process(1), 1);
  const ApiId api = builder.api({"cuLaunchKernel", ApiKind::launch});
  for (std::uint32_t stream = 0; stream < stream_count; ++stream) builder.stream({.number = stream});
  for (std::uint32_t kernel = 0; kernel < kernel_kinds; ++kernel)
    builder.work({.name = builder.name(kernel_name(kernel))});
  trace.calls.reserve(operations);
  trace.operations.reserve(operations);
  Launches launches;
  for (CallId call = 0; call < operations; ++call) {
    const Launch launch = launches.next();
    trace.calls.push_back(
        {time_at(launch.call_start), time_at(launch.call_end), thread, api, 0, launch.stream});
    trace.operations.push_back(
        {time_at(launch.start), time_at(launch.end), call, launch.stream, launch.kernel});
  }
  store::save_capture({{std::move(builder).finish()}}, path);
}

void write_nsys_export(const std::filesystem::path& path, std::uint32_t kernels) {
  store::write_database(path, [kernels](store::Database& database) {
    store::Statement strings = table_of(database, "StringIds", {"id INTEGER PRIMARY KEY", "value"});
    for (std::uint32_t kernel = 0; kernel < kernel_kinds; ++kernel)
      strings.bind(kernel).bind(kernel_name(kernel)).run();
    strings.bind(kernel_kinds).bind("cudaLaunchKernel_v7000").run();
    store::Statement calls = table_of(
        database, "CUPTI_ACTIVITY_KIND_RUNTIME",
        {"start", "end", "eventClass", "globalTid", "correlationId", "nameId", "returnValue", "callchainId"});
    store::Statement rows = table_of(database, "CUPTI_ACTIVITY_KIND_KERNEL",
                                     {"start",
                                      "end",
                                      "deviceId",
                                      "contextId",
                                      "streamId",
                                      "correlationId",
                                      "globalPid",
                                      "demangledName",
                                      "shortName",
                                      "mangledName",
                                      "launchType",
                                      "cacheConfig",
                                      "registersPerThread",
                                      "gridX",
                                      "gridY",
                                      "gridZ",
                                      "blockX",
                                      "blockY",
                                      "blockZ",
                                      "staticSharedMemory",
                                      "dynamicSharedMemory",
                                      "localMemoryPerThread",
                                      "localMemoryTotal",
                                      "gridId"});
    constexpr std::int64_t process = (std::int64_t{1} << 48) + (std::int64_t{4321} << 24);
    Launches launches;
    for (std::int64_t id = 1; id <= kernels; ++id) {
      const Launch l = launches.next();
      insert(calls, {l.call_start, l.call_end, 0, process + 4321, id, kernel_kinds, 0, 0});
      insert(rows, {l.start,  l.end, 0, 1,  l.stream + 7, id, process, l.kernel, l.kernel,
                    l.kernel, 1,     1, 32, 1 + l.kernel, 1,  1,       256,      1,
                    1,        0,     0, 0,  72'548'352,   id});
    }
  });
}

// The mix is that of a training step: for each kernel, its launch, five operators and the arrows between
// them.
void write_kineto_trace(const std::filesystem::path& path, std::uint64_t bytes) {
  std::ofstream out(path);
  out << "{\n  \"schemaVersion\": 1,\n  \"traceEvents\": [\n";
  const auto microseconds = [](std::int64_t time) {
    return fmt::format("{}.{:03}", time / 1000, time % 1000);
  };
  const auto span = [&](const char* category, const std::string& name, int pid, std::uint32_t tid,
                        std::int64_t start, std::int64_t end, const std::string& arguments) {
    out << fmt::format(
        "  {{\n    \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n    \"ts\": "
        "{}, "
        "\"dur\": {},\n    \"args\": {{\n      {}\n    }}\n  }},\n",
        category, name, pid, tid, microseconds(4'458'676'522'690'655 + start), microseconds(end - start),
        arguments);
  };
  Launches launches;
  for (std::int64_t id = 1; static_cast<std::uint64_t>(out.tellp()) < bytes; ++id) {
    const Launch l = launches.next();
    for (int level = 0; level < 5; ++level) {
      span("cpu_op", "aten::convolution_backward", 4321, 4321, l.call_start - level, l.call_end + level,
           fmt::format(
               R"("External id": {0}, "Record function id": {0}, "Sequence number": {1}, "Ev Idx": {0})",
               5 * id + level, id));
    }
    span("cuda_runtime", "cudaLaunchKernel", 4321, 4321, l.call_start, l.call_end,
         fmt::format(R"("External id": {0}, "cbid": 211, "correlation": {0})", id));
    span(
        "kernel", kernel_name(l.kernel), 0, l.stream, l.start, l.end,
        fmt::format(
            R"("External id": {0}, "queued": 0, "device": 0, "context": 1, "stream": {1}, "correlation": {0}, )"
            R"("registers per thread": 40, "shared memory": 400, "blocks per SM": 4.740741, "warps per SM": 75.851852, )"
            R"("grid": [{2}, 1, 1], "block": [512, 1, 1], "est. achieved occupancy %": 75)",
            id, l.stream, l.kernel + 1));
    for (const char* phase : {"s", "f"}) {
      out << fmt::format(
          "  {{\n    \"ph\": \"{}\", \"id\": {}, \"pid\": 0, \"tid\": 7, \"ts\": {},\n    \"cat\": \"ac2g\", "
          "\"name\": \"ac2g\"\n  }},\n",
          phase, id, microseconds(4'458'676'522'690'655 + l.start));
    }
  }
  out << "  {\"ph\": \"i\", \"name\": \"synthetic\"}\n]}\n";
}

}  // namespace truelap
