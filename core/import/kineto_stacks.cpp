#include "core/import/kineto_stacks.h"

#include <algorithm>
#include <charconv>

namespace truelap::importers {
namespace {

constexpr std::size_t deepest_stack = 128;
/// A thread gets at most this many samples for each of its spans, so that a small file stays small.
constexpr std::int64_t samples_a_span = 100;

/// The profiler cuts off the folders that tell a library from the program, so they are put back by its name.
std::string whole_path(std::string_view path) {
  const auto is_in =
      [top = path.substr(0, path.find_first_of("/."))](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, top) > 0;
      };
  if (is_in({"torch", "torchvision", "torchaudio", "torchmetrics", "transformers", "diffusers", "accelerate",
             "deepspeed", "datasets", "lightning", "lightning_fabric", "lightning_utilities",
             "pytorch_lightning", "timm", "triton", "numpy", "PIL", "tqdm", "typing_extensions"}))
    return "/site-packages/" + std::string(path);
  if (is_in({"abc",
             "asyncio",
             "collections",
             "concurrent",
             "contextlib",
             "copy",
             "dataclasses",
             "enum",
             "functools",
             "importlib",
             "inspect",
             "logging",
             "multiprocessing",
             "os",
             "pickle",
             "queue",
             "random",
             "runpy",
             "selectors",
             "threading",
             "typing",
             "warnings",
             "weakref"}))
    return "/lib/python3/" + std::string(path);
  return std::string(path);
}

std::optional<Frame> python_frame(std::string_view name) {
  if (name.starts_with("<built-in ")) {
    name.remove_prefix(name.find(' ', name.find(' ') + 1) + 1);
    return Frame{.function = std::string(name.substr(0, name.find_first_of(" >"))), .module = "python"};
  }
  const std::size_t close = name.rfind("): "), open = name.rfind('(', close);
  if (close == name.npos || open == name.npos) return std::nullopt;
  Frame frame{FrameKind::python, std::string(name.substr(close + 3)), whole_path(name.substr(0, open))};
  std::from_chars(name.data() + open + 1, name.data() + close, frame.line);
  return frame;
}

}  // namespace

/// The spans of one thread that are open, as time goes on.
class KinetoStacks::Sweep {
 public:
  explicit Sweep(std::vector<Span> spans) : spans_(std::move(spans)) {
    std::ranges::stable_sort(spans_, {},
                             [](const Span& span) { return std::pair(span.time.start, ~span.time.end); });
  }

  std::int64_t size() const { return std::ssize(spans_); }

  /// Innermost first. `time` must not go back.
  Site at(std::int64_t time) {
    const auto close_until = [this](std::int64_t now) {
      while (!open_.empty() && open_.back().time.end <= now) open_.pop_back();
    };
    for (; next_ < spans_.size() && spans_[next_].time.start <= time; ++next_) {
      close_until(spans_[next_].time.start);
      if (open_.size() < deepest_stack) open_.push_back(spans_[next_]);
    }
    close_until(time);
    Site site;
    for (auto span = open_.rbegin(); span != open_.rend(); ++span) site.frames.push_back(span->frame);
    return site;
  }

 private:
  std::vector<Span> spans_;
  std::vector<Span> open_;
  std::size_t next_ = 0;
};

void KinetoStacks::add_python(std::int64_t tid, SourceSpan span, std::string_view name) {
  auto known = frames_.find(name);
  if (known == frames_.end()) {
    const std::optional<Frame> frame = python_frame(name);
    known = frames_.emplace(name, frame ? builder_.frame(*frame) : no_id).first;
  }
  has_python_ = true;
  if (known->second != no_id) spans_[tid].push_back({span, known->second});
}

void KinetoStacks::add_operator(std::int64_t tid, SourceSpan span, std::string_view name) {
  auto known = frames_.find(name);
  if (known == frames_.end())
    known =
        frames_.emplace(name, builder_.frame({.function = std::string(name), .module = "libtorch.so"})).first;
  spans_[tid].push_back({span, known->second});
}

void KinetoStacks::finish() && {
  Trace& draft = builder_.draft();
  std::vector<std::vector<std::pair<Time, CallId>>> calls(draft.threads.size());
  for (CallId id = 0; id < draft.calls.size(); ++id) {
    const ApiKind kind = draft.kind_of_call(id);
    if (submits(kind) || waits(kind) || kind == ApiKind::allocate || kind == ApiKind::free)
      calls[draft.calls[id].thread].emplace_back(draft.calls[id].start, id);
  }
  const auto is_python = [&draft](FrameId id) { return draft.frames[id].kind == FrameKind::python; };
  for (ThreadId thread = 0; thread < calls.size(); ++thread) {
    if (calls[thread].empty()) continue;
    std::ranges::sort(calls[thread]);
    Sweep sweep(std::move(spans_[draft.threads[thread].tid]));
    Time tick = calls[thread].front().first;
    const Duration period =
        std::max<Duration>(1ms, (calls[thread].back().first - tick) / (samples_a_span * sweep.size() + 1));
    for (const auto& [time, call] : calls[thread]) {
      for (; has_python_ && tick < time; tick += period) {
        const Site site = sweep.at(ns(tick));
        if (std::ranges::any_of(site.frames, is_python))
          draft.samples.push_back({tick, thread, builder_.site(site)});
      }
      Site site = sweep.at(ns(time));
      // With no Python, the operator that the program called is the nearest thing to its line.
      if (!has_python_ && !site.frames.empty())
        site.frames = {builder_.frame({.function = draft.frames[site.frames.back()].function})};
      if (!site.frames.empty()) draft.calls.plain().column<&Call::site>()[call] = builder_.site(site);
    }
  }
}

}  // namespace truelap::importers
