#include "capture/launch/spooled_process.h"

namespace truelap::launch {
namespace {

/// More than the recorder follows, so only a damaged log has them.
constexpr std::size_t most_levels = 128;

class SampleReader {
 public:
  SampleReader(SpooledProcess& process, TraceBuilder& builder) : process_(process), builder_(builder) {}

  void read(const Log& log) && {
    for_each_record(
        log, [this](const records::Code& code, std::string_view names) { codes_[code.id] = names; },
        [this](const records::Level& level) { levels_[level.id] = {level}; },
        [this](const records::Sample& sample) { add(sample); });
  }

 private:
  struct Level {
    records::Level record;
    FrameId frame = no_id;
    SiteId site = no_id;
  };

  FrameId frame_of(Level& level) {
    if (level.frame != no_id) return level.frame;
    const std::string_view names = codes_[level.record.code];
    const std::size_t split = std::min(names.find('\0'), names.size());
    return level.frame = builder_.frame({.kind = FrameKind::python,
                                         .function = std::string(names.substr(0, split)),
                                         .file = std::string(names.substr(std::min(split + 1, names.size()))),
                                         .line = static_cast<std::uint32_t>(level.record.line)});
  }

  void add(const records::Sample& sample) {
    const auto thread = process_.threads.find(sample.tid);
    const auto innermost = levels_.find(sample.level);
    if (thread == process_.threads.end() || innermost == levels_.end()) return;
    if (innermost->second.site == no_id) {
      Site site;
      for (auto level = innermost; level != levels_.end() && site.frames.size() < most_levels;
           level = levels_.find(level->second.record.outer))
        site.frames.push_back(frame_of(level->second));
      innermost->second.site = builder_.site(site);
    }
    builder_.draft().samples.push_back({process_.time(sample.time), thread->second, innermost->second.site,
                                        std::clamp<Duration>(Duration(sample.cpu), 0ns, 1h),
                                        sample.collecting != 0});
  }

  SpooledProcess& process_;
  TraceBuilder& builder_;
  std::unordered_map<std::uint32_t, std::string_view> codes_;
  std::unordered_map<std::uint32_t, Level> levels_;
};

}  // namespace

void add_samples(SpooledProcess& process, TraceBuilder& builder) {
  for (const Log& log : process.logs) {
    if (process.threads.count(log.header.tid) == 0) SampleReader(process, builder).read(log);
  }
}

}  // namespace truelap::launch
