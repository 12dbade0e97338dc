#include "core/report/redact.h"

#include <fmt/format.h>

#include <map>

#include "core/model/text.h"

namespace truelap::report {
namespace {

/// The file's name; for a library, its path from the folder that marks it as one. The analysis needs that to
/// tell the user's frames from the library's, and it is the same on every machine.
std::string public_path(std::string_view path) {
  // The rest of that folder's name is the user's.
  if (path.find("/torchinductor_") != path.npos) return "/torchinductor_/" + std::string(file_name(path));
  for (const std::string_view folder :
       {"/site-packages/", "/dist-packages/", "/lib/python3", "/lib64/python3", "/include/c++/",
        "/include/crt/", "/include/cuda", "/include/thrust/", "/include/cub/", "/include/cccl/",
        "/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/local/cuda", "/usr/local/nvidia/", "/rustc/",
        "/lib/julia/", "/libsanitizer/", "/compiler-rt/"}) {
    if (const std::size_t place = path.rfind(folder); place != std::string_view::npos)
      return std::string(path.substr(place));
  }
  return std::string(path.starts_with("/lib/") || path.starts_with("/lib64/") ? path : file_name(path));
}

/// A name may hold a path, and a path may hold spaces, so all from its first slash to its last goes.
std::string without_folders(const std::string& name) {
  for (std::size_t place = name.find_first_of("/\\"); place != std::string::npos;
       place = name.find_first_of("/\\", place + 1)) {
    const bool starts_path = place == 0 || name[place] == '\\' ||
                             std::string_view(" \"'(=:.~,@[").find(name[place - 1]) != std::string_view::npos;
    if (starts_path && name[place + 1] != ' ') return name.substr(0, place).append(file_name(name));
  }
  return name;
}

class Redactor {
 public:
  void redact(Trace& trace) {
    // Notices quote arguments, paths and other tools' messages in ways that no search could be sure of.
    for (Notice& notice : trace.notices) {
      if (notice.id != "left-out" && notice.id != "merged-ranks" && notice.id != "redacted") {
        notice.message = fmt::format("The run has the notice \"{}\", whose text was redacted.", notice.id);
      }
    }
    std::erase_if(trace.notices, [](const Notice& notice) { return notice.id == "redacted"; });
    trace.notices.push_back({"redacted",
                             "Paths, arguments, host names and output were removed. Without the output, "
                             "printed numbers are not matched to readings."});
    RunInfo& info = trace.info;
    if (!info.command.empty()) info.command = {std::string(file_name(info.command[0]))};
    info.folder.clear();
    info.environment.clear();
    rename(info.host, "host");
    // A sweep's numbers are the axis of its results.
    if (info.sweep && info.sweep->value.find_first_not_of("0123456789.e+-") != std::string::npos)
      rename(info.sweep->value, "value");
    for (Process& process : trace.processes) {
      process.name = file_name(process.name);
      rename(process.host, "host");
    }
    for (Thread& thread : trace.threads) thread.name = without_folders(thread.name);
    for (Device& device : trace.devices) rename(device.uuid, "GPU");
    for (std::string& name : trace.names) name = without_folders(name);
    for (Frame& frame : trace.frames) {
      frame.function = without_folders(frame.function);
      frame.file = public_path(frame.file);
      frame.module = public_path(frame.module);
    }
    trace.sources.clear();
    trace.source_lines.clear();
    trace.output.clear();
  }

 private:
  /// Equal texts get equal stand-ins, so ranks on one host still look so.
  void rename(std::string& text, const std::string& kind) {
    if (text.empty()) return;
    std::map<std::string, std::size_t>& numbers = numbers_[kind];
    text = fmt::format("{}-{}", kind, numbers.try_emplace(text, numbers.size() + 1).first->second);
  }

  std::map<std::string, std::map<std::string, std::size_t>> numbers_;
};

}  // namespace

Capture redacted(const Capture& capture) {
  Capture result;
  Redactor redactor;
  for (const auto& run : capture.runs) {
    const auto copy = std::make_shared<Trace>(*run);
    redactor.redact(*copy);
    result.runs.push_back(copy);
  }
  return result;
}

}  // namespace truelap::report
