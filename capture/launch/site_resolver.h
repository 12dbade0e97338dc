#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "capture/launch/debug_info.h"
#include "core/model/trace_builder.h"
#include "core/records/records.h"

namespace truelap::launch {

/// The executables and libraries that a recording's stacks pass through. Each is read once.
class ModuleFiles {
 public:
  struct File {
    std::string path;
    bool usable = false;  ///< False if it is gone or was rebuilt: its lines would mislead.
    std::unique_ptr<DebugInfo> info;
    std::map<std::uint64_t, std::vector<Frame>> frames;

    const std::vector<Frame>& frames_at(std::uint64_t return_address);
  };

  /// Without `read_files`, frames have modules and offsets only, and no file is opened.
  explicit ModuleFiles(bool read_files = true) : read_files_(read_files) {}

  File& file(const records::Module& module, std::string_view path);
  bool reads_files() const { return read_files_; }

 private:
  bool read_files_;
  std::map<std::tuple<std::string, std::uint64_t, std::uint32_t>, File> files_;
};

/// Return addresses as in their files, innermost first.
using NativeCalls = std::vector<std::pair<ModuleFiles::File*, std::uint64_t>>;

SiteId native_site(const NativeCalls& calls, TraceBuilder& builder);

/// Turns the stacks of one log into sites, on first use.
class SiteResolver {
 public:
  struct Resolved {
    SiteId site = no_id;
    bool made_by_cuda = false;    ///< The call was the driver's or the runtime's own.
    bool made_by_python = false;  ///< It was the interpreter's, with no other native code between.
  };

  SiteResolver(ModuleFiles& files, TraceBuilder& builder) : files_(files), builder_(builder) {}

  void add(const records::Module& module, std::string_view path);
  void add(const records::Stack& stack, std::string_view addresses);
  void add(const records::PythonFrame& frame, std::string_view names);

  Resolved resolve(std::uint32_t id);
  /// Of a site that was resolved, from the recorder's caller out to the interpreter, if there is one.
  NativeCalls native_calls(std::uint32_t id) const;

 private:
  struct Mapping {
    records::Module module;
    ModuleFiles::File* file;
  };
  struct Stack {
    NativeCalls calls;
    bool is_in_handler = false;
    std::string python_timer;
    std::vector<Frame> python;
    std::optional<Resolved> resolved;
  };

  ModuleFiles& files_;
  TraceBuilder& builder_;
  std::map<std::uint64_t, Mapping> mappings_;  // By end address.
  std::map<std::uint32_t, Stack> stacks_;
};

}  // namespace truelap::launch
