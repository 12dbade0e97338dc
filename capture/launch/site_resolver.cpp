#include "capture/launch/site_resolver.h"

#include <sys/stat.h>

#include <algorithm>

#include "capture/launch/log_parser.h"
#include "core/model/text.h"

namespace truelap::launch {
namespace {

constexpr std::size_t most_frames = 128;

bool is_one_of(std::string_view path, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [name = file_name(path)](auto prefix) { return name.starts_with(prefix); });
}

bool is_driver_or_recorder(std::string_view module) {
  return is_one_of(module, {"libtruelap_", "libcupti", "libcuda.so"});
}

/// Catches what the hook's look at the return address cannot: reads through the C++ library, and those of a
/// runtime linked into the program.
bool is_cudas_own_read(const std::vector<ModuleFiles::File*>& callers, const std::vector<Frame>& frames) {
  const auto caller = std::find_if(callers.begin(), callers.end(), [](const ModuleFiles::File* file) {
    return !is_one_of(file->path, {"libtruelap_", "libc.so", "libstdc++", "libc++"});
  });
  if (caller != callers.end() &&
      is_one_of((*caller)->path, {"libcupti", "libcuda.so", "libcudart", "libnvidia-", "libnvperf"})) {
    return true;
  }
  return !frames.empty() && is_one_of(frames.front().function, {"libcudart_static_", "__cudart"});
}

SiteId site_of(const std::vector<Frame>& frames, TraceBuilder& builder) {
  Site site;
  for (const Frame& frame : frames) site.frames.push_back(builder.frame(frame));
  return frames.empty() ? no_id : builder.site(site);
}

}  // namespace

const std::vector<Frame>& ModuleFiles::File::frames_at(std::uint64_t return_address) {
  if (!info) info = std::make_unique<DebugInfo>(path, usable);
  const auto [place, is_new] = frames.try_emplace(return_address);
  if (is_new) place->second = info->frames_at(return_address);
  return place->second;
}

ModuleFiles::File& ModuleFiles::file(const records::Module& module, std::string_view path) {
  const auto [place, is_new] = files_.try_emplace({std::string(path), module.size, module.modified});
  File& file = place->second;
  if (is_new) {
    file.path = std::filesystem::path(path).lexically_normal();
    struct stat now {};
    file.usable = read_files_ && stat(std::string(path).c_str(), &now) == 0 && S_ISREG(now.st_mode) &&
                  static_cast<std::uint64_t>(now.st_size) == module.size &&
                  static_cast<std::uint32_t>(now.st_mtime) == module.modified;
    // Tidying a path that passes through a link may make it name another file.
    if (file.usable && file.path != path) file.path = std::filesystem::canonical(path);
  }
  return file;
}

void SiteResolver::add(const records::Module& module, std::string_view path) {
  mappings_.insert_or_assign(module.end, Mapping{module, &files_.file(module, path)});
}

void SiteResolver::add(const records::Stack& stack, std::string_view addresses) {
  Stack& added = stacks_[stack.id] = {.python_timer = text_in(stack.python_timer)};
  for (std::uint64_t address = 0; addresses.size() >= sizeof address && added.calls.size() < most_frames;
       addresses.remove_prefix(sizeof address)) {
    std::memcpy(&address, addresses.data(), sizeof address);
    const auto holder = mappings_.upper_bound(address);
    if (address == records::signal_frame) {
      added.is_in_handler = true;
    } else if (holder != mappings_.end() && holder->second.module.start <= address) {
      added.calls.emplace_back(holder->second.file, address - holder->second.module.bias);
    } else {
      added.calls.emplace_back(&files_.file({}, "[generated code]"), address);
    }
  }
}

void SiteResolver::add(const records::PythonFrame& frame, std::string_view names) {
  Stack& stack = stacks_[frame.id];
  if (const auto native = stacks_.find(frame.native); stack.python.empty() && native != stacks_.end()) {
    stack.calls = native->second.calls;
    stack.python_timer = native->second.python_timer;
    stack.is_in_handler = native->second.is_in_handler;
  }
  const std::size_t split = std::min(names.find('\0'), names.size());
  stack.python.push_back({.kind = FrameKind::python,
                          .function = std::string(names.substr(0, split)),
                          .file = std::string(names.substr(std::min(split + 1, names.size()))),
                          .line = frame.line,
                          .offset = frame.offset});
}

SiteResolver::Resolved SiteResolver::resolve(std::uint32_t id) {
  const auto found = stacks_.find(id);
  if (found == stacks_.end()) return {};
  Stack& stack = found->second;
  if (stack.resolved) return *stack.resolved;

  std::vector<Frame> frames;
  std::vector<ModuleFiles::File*> callers;
  bool made_by_python = false;
  for (const auto& [file, address] : stack.calls) {
    callers.push_back(file);
    if (frames.empty() && is_driver_or_recorder(file->path)) continue;
    const std::vector<Frame>& level = file->frames_at(address);
    if (!stack.python.empty() && file->info->is_python_interpreter()) {
      // The interpreter's own frames say nothing, and change as it specialises the code.
      made_by_python = frames.empty();
      if (made_by_python) {
        frames.push_back({.function = stack.python_timer.empty() ? "" : "time." + stack.python_timer,
                          .module = file->path});
      }
      break;
    }
    frames.insert(frames.end(), level.begin(), level.end());
  }
  const bool made_by_cuda = is_cudas_own_read(callers, frames);
  if (stack.is_in_handler) {
    // The Python frames are those of the code that it interrupted.
    frames.push_back({.function = std::string(signal_handler)});
  } else {
    frames.insert(frames.end(), stack.python.begin(), stack.python.end());
  }
  return *(stack.resolved = Resolved{site_of(frames, builder_), made_by_cuda, made_by_python});
}

NativeCalls SiteResolver::native_calls(std::uint32_t id) const {
  const Stack& stack = stacks_.at(id);
  NativeCalls calls;
  for (const auto& [file, address] : stack.calls) {
    if (calls.empty() && is_driver_or_recorder(file->path)) continue;
    if (!stack.python.empty() && file->info->is_python_interpreter()) break;
    calls.emplace_back(file, address);
  }
  return calls;
}

SiteId native_site(const NativeCalls& calls, TraceBuilder& builder) {
  std::vector<Frame> frames;
  for (const auto& [file, address] : calls)
    std::ranges::copy(file->frames_at(address), std::back_inserter(frames));
  return site_of(frames, builder);
}

}  // namespace truelap::launch
