#include "core/analysis/spans/sites.h"

#include <fmt/format.h>

#include <map>

#include <set>
#include "core/model/text.h"

namespace truelap::spans {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

/// Rust ends a symbol in a hash that changes with the compiler: "bench::main::h086b0cfd890a8ea9".
std::string without_hash(std::string name) {
  constexpr std::size_t digits = 16;
  const std::size_t hash = name.rfind("::h");
  if (hash != name.npos && hash + 3 + digits == name.size() &&
      name.find_first_not_of("0123456789abcdef", hash + 3) == name.npos)
    name.resize(hash);
  return name;
}

/// The launcher that pip writes into an environment's bin folder is part of its package.
void mark_console_scripts(const Trace& trace, std::vector<bool>& is_library) {
  std::set<std::string> folders;
  for (const Frame& frame : trace.frames) {
    if (frame.kind == FrameKind::python && !package_of(frame).empty())
      folders.insert(frame.file.substr(0, frame.file.rfind("/lib/python")) + "/bin/");
  }
  for (FrameId id = 0; id < trace.frames.size(); ++id) {
    const std::string& file = trace.frames[id].file;
    if (!file.ends_with(".py") && folders.contains(file.substr(0, file.rfind('/') + 1)))
      is_library[id] = true;
  }
}

/// Code that was compiled from a string, as a dataclass's __init__ is, belongs to whoever calls it.
void mark_generated_code(const Trace& trace, std::vector<bool>& is_library) {
  const auto is_generated = [&](FrameId id) { return trace.frames[id].file == "<string>"; };
  std::vector<bool> is_users(trace.frames.size());
  for (const Site& site : trace.sites) {
    bool in_user_code = true;
    for (auto id = site.frames.rbegin(); id != site.frames.rend(); ++id) {
      if (!is_generated(*id)) in_user_code = !is_library[*id];
      if (trace.frames[*id].function == "<module>" && !is_library[*id]) in_user_code = true;
      if (in_user_code) is_users[*id] = true;
    }
  }
  for (FrameId id = 0; id < trace.frames.size(); ++id) {
    if (is_generated(id) && !is_users[id]) is_library[id] = true;
  }
}

/// nvcc turns a kernel into a host function of the same name, which calls a stub. The launch is the line
/// above both.
void mark_kernel_stubs(const Trace& trace, std::vector<bool>& is_library) {
  for (const Site& site : trace.sites) {
    for (std::size_t level = 0; level < site.frames.size(); ++level) {
      const std::string& stub = trace.frames[site.frames[level]].function;
      if (!has(stub, "__device_stub_")) continue;
      is_library[site.frames[level]] = true;
      if (level + 1 == site.frames.size()) continue;
      std::string name = qualified_name(trace.frames[site.frames[level + 1]]);
      name.erase(0, name.rfind(':') + 1);
      if (!name.empty() && (has(stub, std::to_string(name.size()) + name) || has(stub, "stub_" + name)))
        is_library[site.frames[level + 1]] = true;
    }
  }
}

/// A runtime that was linked in has no file of its own. Its functions are those that call the driver or its
/// innards.
void mark_static_runtime(const Trace& trace, std::vector<bool>& is_library) {
  for (const Site& site : trace.sites) {
    for (std::size_t level = 1; level < site.frames.size(); ++level) {
      const Frame &inner = trace.frames[site.frames[level - 1]], &frame = trace.frames[site.frames[level]];
      const bool calls_innards =
          inner.function.starts_with("libcudart_static_") || inner.function.starts_with("__cudart");
      if (calls_innards && frame.file.empty() && frame.function.starts_with("cuda"))
        is_library[site.frames[level]] = true;
    }
  }
}

/// A program that is itself installed as a package has no other frames to call its own.
void adopt_started_package(const Trace& trace, std::vector<bool>& is_library) {
  for (FrameId id = 0; id < trace.frames.size(); ++id) {
    if (trace.frames[id].kind == FrameKind::python && !is_library[id]) return;
  }
  std::set<std::string_view> started;
  for (const Site& site : trace.sites) {
    const auto is_packaged = [&](FrameId id) { return !package_of(trace.frames[id]).empty(); };
    const auto outermost = std::find_if(site.frames.rbegin(), site.frames.rend(), is_packaged);
    if (outermost != site.frames.rend() && trace.frames[site.frames.back()].function != "_bootstrap")
      started.insert(package_of(trace.frames[*outermost]));
  }
  for (FrameId id = 0; id < trace.frames.size(); ++id) {
    const std::string_view package = package_of(trace.frames[id]);
    if (trace.frames[id].kind == FrameKind::python && started.contains(package) && !is_runner(package))
      is_library[id] = false;
  }
}

}  // namespace

Sites::Sites(const Trace& trace) : trace_(trace) {
  for (const Frame& frame : trace.frames) is_library_.push_back(is_library_code(frame));
  mark_console_scripts(trace, is_library_);
  mark_generated_code(trace, is_library_);
  mark_kernel_stubs(trace, is_library_);
  mark_static_runtime(trace, is_library_);
  adopt_started_package(trace, is_library_);

  std::map<Frame, std::uint32_t> lines;
  for (Frame frame : trace.frames) {
    if (frame.line != 0) frame.offset = 0;
    line_of_frame_.push_back(lines.try_emplace(std::move(frame), line_of_frame_.size()).first->second);
  }

  std::map<std::pair<Origin, std::vector<std::uint32_t>>, SiteId> by_lines;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    std::vector<FrameId> frames(trace.sites[id].frames.rbegin(), trace.sites[id].frames.rend());
    const auto is_native = [&](FrameId frame) { return trace.frames[frame].kind == FrameKind::native; };
    if (!std::all_of(frames.begin(), frames.end(), is_native)) {
      // The interpreter's own frames change as it specialises a loop.
      std::erase_if(frames, [&](FrameId frame) { return is_native(frame) && is_library_frame(frame); });
    }
    read_origins_.push_back(find_origin_of_read(id));
    std::vector<std::uint32_t> key;
    key.reserve(frames.size());
    for (const FrameId frame : frames) {
      // The runtime takes another path while the recorder watches its launches.
      if (trace.frames[frame].line == 0 && trace.frames[frame].function.starts_with("cudaLaunch")) break;
      key.push_back(line_of_frame_[frame]);
    }
    canonical_.push_back(by_lines.try_emplace({read_origins_.back(), std::move(key)}, id).first->second);

    std::vector<FrameId> own = frames;
    std::erase_if(own, [&](FrameId frame) { return is_library_frame(frame); });
    user_frames_.push_back(own.empty() ? std::move(frames) : std::move(own));
  }
}

std::span<const FrameId> Sites::library_frames(SiteId site) const {
  if (site == no_id) return {};
  const std::vector<FrameId>& frames = trace_.sites[site].frames;
  return {frames.begin(), std::ranges::find_if(frames, [this](FrameId id) { return !is_library_[id]; })};
}

Origin Sites::find_origin_of_read(SiteId site) const {
  const std::vector<FrameId>& all = trace_.sites[site].frames;
  if (!all.empty() && trace_.frames[all.back()].function == signal_handler) return Origin::signal;
  std::span<const FrameId> inner = library_frames(site);
  const bool has_user = inner.size() < all.size();
  if (!inner.empty() && is_interpreter(trace_.frames[inner.front()])) inner = inner.subspan(1);
  if (inner.empty()) return Origin::program;

  // Whoever asked the language's own library for the time is the reader.
  while (inner.size() > 1 && trace_.frames[inner.front()].kind == FrameKind::native &&
         gives_the_time(trace_.frames[inner.front()]))
    inner = inner.subspan(1);
  while (has_user && inner.size() > 1 && dispatches_magic(trace_.frames[inner.back()]))
    inner = inner.first(inner.size() - 1);
  const Frame &reader = trace_.frames[inner.front()], &entry = trace_.frames[inner.back()];
  if (times_on_request(reader)) return Origin::program;
  if (!has_user) return Origin::library;
  // Native code under Python reads clocks for itself, whatever it was called for.
  const FrameKind caller = trace_.frames[all[library_frames(site).size()]].kind;
  if (reader.kind != caller) return Origin::library;
  if (gives_the_time(entry)) return Origin::program;
  const bool is_its_timer = times_for_caller(reader) || library_of(reader) == library_of(entry);
  return times_for_caller(entry) && is_its_timer ? Origin::timing_library : Origin::library;
}

Origin Sites::origin_of_event_time(SiteId site) const {
  const std::span<const FrameId> inner = library_frames(site);
  if (inner.empty()) return Origin::program;
  if (inner.size() == trace_.sites[site].frames.size()) return Origin::library;
  const Frame& entry = trace_.frames[inner.back()];
  // A method such as elapsed_time() hands the reading to its caller.
  if (has(lower_case(entry.function), "elapsed")) return Origin::program;
  if (times_for_caller(entry)) return Origin::timing_library;
  return entry.kind == FrameKind::native || has(entry.function, "time") ? Origin::program : Origin::library;
}

std::string Sites::library_at(SiteId site) const {
  const std::span<const FrameId> inner = library_frames(site);
  // The package that wanted the time says more than the part of the language's own library that fetched it.
  const auto packaged = std::ranges::find_if(inner, [this](FrameId id) {
    const Frame& frame = trace_.frames[id];
    return !package_of(frame).empty() ||
           (frame.kind == FrameKind::native && !is_interpreter(frame) && !gives_the_time(frame));
  });
  return inner.empty() ? "" : library_of(trace_.frames[packaged == inner.end() ? inner.back() : *packaged]);
}

bool Sites::are_in_one_call(SiteId a, SiteId b) const {
  return !is_in_user_code(a) && !is_in_user_code(b) && std::ranges::equal(user_frames(a), user_frames(b));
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
  return location_of(frames[std::min(depth, frames.size() - 1)], site);
}

Location Sites::location_of(FrameId id, SiteId site) const {
  const Frame& frame = trace_.frames[id];
  return {site, frame.file, frame.line,
          frame.function.empty()                ? std::string(file_name(frame.module))
          : frame.function.starts_with("std::") ? qualified_name(frame)
                                                : without_hash(short_name(frame.function)),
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
      if (is_library_[id] && has(frame.file, "timeit")) return "timeit";
      is_python = true;
      break;
    }
    if (frame.function.empty() && is_interpreter(frame) && clock.kind == ClockKind::settable)
      builtin = "datetime.now";
    if (frame.function.starts_with("time.") && frame.function != "time.monotonic") builtin = frame.function;
    for (const char* name : {"steady_clock", "system_clock", "omp_get_wtime", "MPI_Wtime", "cpu_time"}) {
      if (has(frame.function, name)) return name;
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
