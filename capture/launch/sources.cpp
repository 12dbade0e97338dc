#include "capture/launch/sources.h"

#include <zlib.h>

#include <map>
#include <set>

#include "capture/launch/mapped_bytes.h"
#include "core/model/text.h"

namespace truelap::launch {
namespace {

/// Native code is not sampled, so what runs in a gap is looked for among the lines round its calls.
constexpr std::uint32_t lines_round_a_call = 8;
constexpr std::size_t longest_source_line = 160;

/// Reports cite the program's own lines.
bool is_installed(std::string_view path) {
  return std::ranges::any_of(std::array{"-packages/", "/lib/python3", "/usr/include/", "/include/c++/",
                                        "/usr/local/cuda", "/torchinductor_"},
                             [path](const char* part) { return path.find(part) != path.npos; });
}

void keep_lines(const std::string& path, std::string_view text, const std::set<std::uint32_t>& wanted,
                Trace& draft) {
  for (std::uint32_t number = 1; !text.empty() && !wanted.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    // A finding names the line that sets this.
    if (!wanted.contains(number) && line.find("CUDA_LAUNCH_BLOCKING") == line.npos) continue;
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    draft.source_lines.push_back({path, number, shortened(std::string(line), longest_source_line)});
  }
}

/// The lines of each file.
std::map<std::string, std::set<std::uint32_t>> cited_lines(const Trace& draft) {
  std::map<std::string, std::set<std::uint32_t>> cited;
  for (const Frame& frame : draft.frames) {
    std::set<std::uint32_t>& lines = cited[frame.file];
    if (is_installed(frame.file)) continue;
    const std::uint32_t reach = frame.kind == FrameKind::native ? lines_round_a_call : 0;
    for (std::uint32_t step = 0; step <= 2 * reach; ++step) {
      if (frame.line + step > reach) lines.insert(frame.line + step - reach);
    }
  }
  return cited;
}

void add_source(const std::string& path, std::string_view text, const std::set<std::uint32_t>& lines,
                Trace& draft) {
  if (text.empty()) return;
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  draft.sources.push_back({path, text.size(), static_cast<std::uint32_t>(checksum)});
  keep_lines(path, text, lines, draft);
}

}  // namespace

void add_sources(Trace& draft) {
  for (const auto& [path, lines] : cited_lines(draft))
    add_source(path, map_bytes(std::filesystem::path(draft.info.folder) / path).bytes, lines, draft);
}

void add_sources(Trace& draft, const SourceTexts& texts) {
  for (const auto& [path, lines] : cited_lines(draft)) {
    if (texts.contains(path)) add_source(path, texts.at(path), lines, draft);
  }
}

}  // namespace truelap::launch
