#include "core/analysis/spans/sites.h"

#include <fmt/core.h>

#include <map>

#include "core/model/text.h"

namespace truelap::spans {
namespace {

using Words = std::initializer_list<std::string_view>;

bool has_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(), [text](auto part) { return text.find(part) != text.npos; });
}
bool starts_with_any(std::string_view text, Words starts) {
  return std::any_of(starts.begin(), starts.end(), [text](auto start) { return text.starts_with(start); });
}

bool is_installed_package(std::string_view path) {
  return has_any(path, {"/site-packages/", "/dist-packages/"});
}

bool is_library_frame(const Frame& frame) {
  if (frame.kind == FrameKind::python) {
    return is_installed_package(frame.file) ||
           has_any(frame.file, {"/lib/python3", "/lib64/python3", "<frozen", "/torchinductor_",
                                "<timeit-src>", "<magic-timeit>"});
  }
  const std::string_view module = file_name(frame.module);
  const bool is_system_path =
      starts_with_any(frame.module, {"/usr/lib", "/lib", "/usr/local/cuda", "/usr/local/nvidia"});
  const bool is_runtime = starts_with_any(
      module, {"libc.so", "libstdc++", "libc++", "libcud", "libcupti", "libgomp", "libomp", "libgfortran",
               "libmpi", "libpthread", "libtruelap", "libnccl", "libcublas", "python", "libpython"});
  return is_runtime || ((is_system_path || is_installed_package(frame.module)) && has_any(module, {".so"})) ||
         has_any(frame.file,
                 {"/usr/include/", "/include/c++/", "/include/crt/", "/include/cuda", "/include/thrust/",
                  "/include/cub/", "/include/cccl/", ".cudafe1.", "/rustc/"}) ||
         (frame.file.empty() &&
          (frame.function == "_start" ||
           starts_with_any(frame.function, {"std::", "__cudart", "libcudart_", "cudart::", "cudaEvent",
                                            "cudaLaunch", "__cudaLaunch"})));
}

/// Libraries whose purpose is to time the user's code.
bool is_timing_library(const Frame& frame) {
  return has_any(frame.file, {"/timeit.py", "<timeit-src>", "<magic-timeit>", "/magics/execution.py",
                              "/torch/utils/benchmark/", "/triton/testing.py", "/cupyx/profiler/", "/pyperf/",
                              "/pytest_benchmark/", "/codetiming/"});
}

/// A library frame that only hands the time to its caller.
bool passes_time_on(const Frame& frame) {
  if (has_any(frame.file, {"condition_variable", "future", "mutex", "this_thread", "semaphore"}))
    return false;
  return has_any(frame.function, {"chrono", "time::"}) || has_any(frame.file, {"chrono"}) ||
         starts_with_any(frame.function, {"omp_get_wtime", "_gfortran_"}) ||
         starts_with_any(file_name(frame.module), {"libstdc++", "libc++", "libgfortran", "libtruelap"});
}

bool reads_for_program(const Trace& trace, const Site& site) {
  std::vector<const Frame*> native, python;
  for (const FrameId id : site.frames) {
    (trace.frames[id].kind == FrameKind::python ? python : native).push_back(&trace.frames[id]);
  }
  // An extension that the user built has clocks of its own.
  if (!native.empty() && !python.empty() && !is_library_frame(*native.front())) return true;
  if (!python.empty()) {
    if (!native.empty() && !has_any(file_name(native.front()->module), {"python"})) return false;
    const auto is_library = [](const Frame* frame) { return is_library_frame(*frame); };
    // A program that is itself installed as a package has no other frames to call its own.
    return !is_library(python.front()) || is_timing_library(*python.front()) ||
           (is_installed_package(python.front()->file) &&
            std::all_of(python.begin(), python.end(), is_library));
  }
  auto caller = std::find_if(native.rbegin(), native.rend(), [](auto* f) {
                  return f->function.ends_with("MPI_Wtime");
                }).base();
  while (caller != native.end() && is_library_frame(**caller) && passes_time_on(**caller)) ++caller;
  return native.empty() || (caller != native.end() && !is_library_frame(**caller));
}

}  // namespace

std::string_view package_of(const Frame& frame) {
  const std::string_view path = frame.kind == FrameKind::python ? frame.file : frame.module;
  constexpr std::string_view folder = "-packages/";
  if (!is_installed_package(path)) return {};
  const std::string_view inside = path.substr(path.rfind(folder) + folder.size());
  return inside.substr(0, inside.find('/'));
}

bool Sites::is_library_frame(FrameId frame) const {
  return spans::is_library_frame(trace_.frames[frame]);
}

Sites::Sites(const Trace& trace) : trace_(trace) {
  std::map<Frame, std::uint32_t> lines;
  for (Frame frame : trace.frames) {
    if (frame.line != 0) frame.offset = 0;
    line_of_frame_.push_back(lines.try_emplace(std::move(frame), lines.size()).first->second);
  }

  std::map<std::pair<bool, std::vector<std::uint32_t>>, SiteId> by_lines;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    std::vector<FrameId> frames(trace.sites[id].frames.rbegin(), trace.sites[id].frames.rend());
    const auto is_native = [&](FrameId frame) { return trace.frames[frame].kind == FrameKind::native; };
    if (!std::all_of(frames.begin(), frames.end(), is_native)) {
      // The interpreter's own frames change as it specialises a loop.
      std::erase_if(frames, [&](FrameId frame) { return is_native(frame) && is_library_frame(frame); });
    }
    is_program_read_.push_back(reads_for_program(trace, trace.sites[id]));
    std::vector<std::uint32_t> key;
    key.reserve(frames.size());
    for (const FrameId frame : frames) key.push_back(line_of_frame_[frame]);
    canonical_.push_back(by_lines.try_emplace({is_program_read_.back(), std::move(key)}, id).first->second);

    std::vector<FrameId> own = frames;
    std::erase_if(own, [&](FrameId frame) { return is_library_frame(frame); });
    user_frames_.push_back(own.empty() ? std::move(frames) : std::move(own));
  }
}

std::span<const FrameId> Sites::user_frames(SiteId site) const {
  return site == no_id ? std::span<const FrameId>{} : user_frames_[site];
}

std::size_t Sites::shared_depth(SiteId a, SiteId b) const {
  const std::span<const FrameId> first = user_frames(a);
  const std::span<const FrameId> second = user_frames(b);
  std::size_t depth = 0;
  while (depth + 1 < std::min(first.size(), second.size()) &&
         line_of_frame_[first[depth]] == line_of_frame_[second[depth]]) {
    ++depth;
  }
  return depth;
}

Location Sites::location(SiteId site, std::size_t depth) const {
  const std::span<const FrameId> frames = user_frames(site);
  if (frames.empty()) return {.site = site};
  const Frame& frame = trace_.frames[frames[std::min(depth, frames.size() - 1)]];
  return {site, frame.file, frame.line,
          frame.function.empty() ? std::string(file_name(frame.module)) : short_name(frame.function),
          frame.offset};
}

std::string Sites::timing_library(SiteId site) const {
  if (site == no_id) return {};
  const std::span<const FrameId> own = user_frames(site);
  std::string name;
  for (const FrameId id : trace_.sites[site].frames) {
    const Frame& frame = trace_.frames[id];
    if (!own.empty() && id == own.back()) break;
    if (frame.kind != FrameKind::python || frame.file.ends_with("/cuda/streams.py") ||
        frame.file.starts_with('<'))
      continue;
    if (name.empty()) name = fmt::format("{}, {}:{}", frame.function, file_name(frame.file), frame.line);
  }
  return name;
}

std::string Sites::timer_name(SiteId site, const HostClock& clock) const {
  bool is_python = false;
  std::string builtin;
  for (const FrameId id : site == no_id ? std::vector<FrameId>{} : trace_.sites[site].frames) {
    const Frame& frame = trace_.frames[id];
    if (frame.kind == FrameKind::python) {
      if (has_any(frame.file, {"timeit"}) && is_timing_library(frame)) return "timeit";
      is_python = true;
      break;
    }
    if (frame.function.starts_with("time.") && frame.function != "time.monotonic") builtin = frame.function;
    for (const char* name : {"steady_clock", "system_clock", "omp_get_wtime", "MPI_Wtime", "cpu_time"}) {
      if (has_any(frame.function, {name})) return name;
    }
  }
  if (is_python && !builtin.empty()) return builtin + "()";
  if (is_python && clock.function == "clock_gettime") {
    // time.monotonic() and time.perf_counter() are one clock on Linux.
    constexpr std::array names{"time.perf_counter()", "time.time()", "time.process_time()",
                               "time.thread_time()"};
    return names[static_cast<std::size_t>(clock.kind)];
  }
  return clock.function + "(" + clock.name + ")";
}

}  // namespace truelap::spans
