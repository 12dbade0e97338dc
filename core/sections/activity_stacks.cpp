// Time by call stack: as a flame graph, and beside the source.

#include <fmt/format.h>

#include <set>

#include "core/sections/activity.h"
#include "core/sections/palette.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

/// A box of less than one part in this many is under a pixel wide at any size worth drawing.
constexpr int narrowest_parts = 5000;

std::vector<blame::Citation> stack_of(const spans::Spans& spans, SiteId site, blame::Place place = {}) {
  std::vector<blame::Citation> stack;
  for (const FrameId frame : spans.sites->user_frames(site)) {
    const FrameId line = spans.sites->line_of(frame);
    // Native code between two calls is no part of the second.
    if (place.after != no_id && line == place.line) {
      stack.push_back(cite(spans, place));
      break;
    }
    stack.push_back(blame::cite(spans, {line}));
  }
  return stack;
}

struct Node {
  Flame::Box box;
  std::map<std::string, std::size_t> children;
};

class Tree {
 public:
  explicit Tree(std::string name) : nodes_{{{.name = std::move(name), .tone = tone::neutral}}} {}

  void add(const std::vector<blame::Citation>& stack, const std::string& leaf, Tone tone, Duration size) {
    std::size_t at = 0;
    nodes_[at].box.size += size;
    for (const blame::Citation& frame : stack) {
      const Location where = frame.at.value_or(Location{});
      at = grow(at,
                {wording::label_of(frame), where.function, tone::faint, 0, {}, size, where.file, where.line});
    }
    grow(at, {leaf, "", tone, 0, {}, size, nodes_[at].box.file, nodes_[at].box.line});
  }

  std::vector<Flame::Box> boxes() const {
    std::vector<Flame::Box> all;
    if (nodes_.front().box.size > 0ns) lay_out(0, 0, 0ns, all);
    return all;
  }

 private:
  std::size_t grow(std::size_t parent, Flame::Box box) {
    const auto [found, is_new] = nodes_[parent].children.try_emplace(box.name, nodes_.size());
    const std::size_t child = found->second;
    if (is_new)
      nodes_.push_back({std::move(box)});
    else
      nodes_[child].box.size += box.size;
    return child;
  }

  void lay_out(std::size_t at, int level, Duration start, std::vector<Flame::Box>& all) const {
    if (nodes_[at].box.size < nodes_.front().box.size / narrowest_parts) return;
    Flame::Box& box = all.emplace_back(nodes_[at].box);
    box.level = level;
    box.start = start;
    std::vector<std::size_t> children;
    children.reserve(nodes_[at].children.size());
    for (const auto& child : nodes_[at].children) children.push_back(child.second);
    std::ranges::stable_sort(children, std::greater(),
                             [this](std::size_t child) { return nodes_[child].box.size; });
    for (const std::size_t child : children) {
      lay_out(child, level + 1, start, all);
      start += nodes_[child].box.size;
    }
  }

  std::vector<Node> nodes_;
};

/// Citing a frame searches the source lines, so each stack is cited once.
class Stacks {
 public:
  explicit Stacks(const spans::Spans& spans) : spans_(spans) {}
  const std::vector<blame::Citation>& of(SiteId site, blame::Place place = {}) {
    if (place.after == no_id) place = {};
    const auto [found, is_new] = known_.try_emplace({spans_.sites->canonical(site), place});
    if (is_new) found->second = stack_of(spans_, site, place);
    return found->second;
  }

 private:
  const spans::Spans& spans_;
  std::map<std::pair<SiteId, blame::Place>, std::vector<blame::Citation>> known_;
};

}  // namespace

Flame flame_of(const spans::Spans& spans, const blame::Activity& activity, Weight weight) {
  const Trace& trace = spans.trace();
  Flame flame{weight == Weight::gpu ? "GPU time by call stack" : "Idle GPU time by call stack",
              {},
              {{"your code", tone::faint}}};
  Tree tree(weight == Weight::gpu ? "All GPU time" : "All idle time");
  Stacks stacks(spans);
  std::set<std::string_view> kinds;
  const auto add = [&](const std::vector<blame::Citation>& stack, const std::string& leaf,
                       std::string_view kind, Tone tone, Duration size) {
    tree.add(stack, leaf, tone, size);
    if (!kinds.insert(kind).second) return;
    const auto same = std::ranges::find(flame.legend, tone, &LegendEntry::tone);
    if (same == flame.legend.end())
      flame.legend.push_back({std::string(kind), tone});
    else
      same->name += " or " + std::string(kind);
  };
  if (weight == Weight::idle) {
    for (const auto& [key, idle] : activity.idle) {
      const auto [site, place, cause] = key;
      add(stacks.of(site, place), std::string(name_of(cause)), name_of(cause), tone_of(cause), idle);
    }
  } else {
    std::map<NameId, std::string> names;
    for (const auto& [key, sum] : activity.operations) {
      const Work& work = trace.works[key.second];
      const auto [name, is_new] = names.try_emplace(work.name);
      if (is_new) name->second = wording::readable_name(demangle(trace.names[work.name]));
      const Term term = is_kernel_time(work.kind) ? Term::kernels : Term::copies;
      add(stacks.of(key.first), name->second, name_of(term), tone_of(term), sum.time);
    }
  }
  flame.boxes = tree.boxes();
  return flame;
}

std::map<std::uint32_t, LineTimes> times_in_file(const spans::Spans& spans, const blame::Activity& activity,
                                                 const std::string& file) {
  std::map<std::uint32_t, LineTimes> times;
  Stacks stacks(spans);
  const auto add = [&](const std::vector<blame::Citation>& stack, Duration LineTimes::*part, Duration size) {
    std::set<std::uint32_t> lines;  // A recursion counts once.
    for (const blame::Citation& frame : stack) {
      if (frame.at && frame.at->file == file) lines.insert(frame.at->line);
    }
    for (const std::uint32_t line : lines) times[line].*part += size;
  };
  for (const auto& [key, sum] : activity.operations) add(stacks.of(key.first), &LineTimes::gpu, sum.time);
  for (const auto& [key, sum] : activity.waits) add(stacks.of(key.first), &LineTimes::wait, sum.time);
  for (const auto& [key, idle] : activity.idle)
    add(stacks.of(std::get<SiteId>(key), std::get<blame::Place>(key)), &LineTimes::idle, idle);
  return times;
}

}  // namespace truelap::sections
