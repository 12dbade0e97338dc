#include "core/analysis/findings/dialect.h"

#include <algorithm>
#include <array>
#include <optional>

namespace truelap::findings {
namespace {

struct Framework {
  Dialect dialect;
  std::vector<std::string_view> packages;
  std::vector<std::string_view> kernel_marks;
};

// Where several fit, the earlier wins: the later ones are often imported beside it and never run.
const std::array<Framework, 5>& frameworks() {
  static const std::array<Framework, 5> all{{
      {Dialect::pytorch, {"torch"}, {"2at6native", "at::native"}},
      {Dialect::cupy, {"cupy", "cupyx", "cupy_backends"}, {"cupy_"}},
      {Dialect::numba, {"numba", "numba_cuda"}, {"cudapy", "_ZN8__main__"}},
      {Dialect::jax, {"jax", "jaxlib"}, {"_fusion"}},
      {Dialect::triton, {"triton"}, {}},
  }};
  return all;
}

bool is_in(const Framework& framework, const Frame& frame) {
  const std::string_view package = spans::package_of(frame);
  return std::ranges::find(framework.packages, package) != framework.packages.end();
}

bool is_named_by(const Framework& framework, const std::string& kernel) {
  return std::ranges::any_of(framework.kernel_marks,
                             [&](std::string_view mark) { return kernel.find(mark) != kernel.npos; });
}

template <class Fits>
std::optional<Dialect> first_that(Fits fits) {
  const auto found = std::ranges::find_if(frameworks(), fits);
  return found == frameworks().end() ? std::nullopt : std::optional(found->dialect);
}

/// The framework that the user's code called: the nearest to it, whatever that calls in turn.
std::optional<Dialect> called_at(const spans::Spans& spans, SiteId site) {
  if (site == no_id) return std::nullopt;
  std::optional<Dialect> outermost;
  for (const FrameId id : spans.trace().sites[site].frames) {
    const Frame& frame = spans.trace().frames[id];
    if (outermost && frame.kind == FrameKind::python && !spans.sites->is_library_frame(id)) break;
    if (const auto dialect = first_that([&](const Framework& one) { return is_in(one, frame); }))
      outermost = dialect;
  }
  return outermost;
}

bool is_python_site(const Trace& trace, SiteId site) {
  if (site == no_id) return trace.info.tool.find("PyTorch") != std::string::npos;
  return std::ranges::any_of(trace.sites[site].frames,
                             [&](FrameId id) { return trace.frames[id].kind == FrameKind::python; });
}

/// The runtime makes no context of its own and loads its code as libraries, and it shows on stacks.
bool uses_driver_alone(const Trace& trace) {
  const auto is_runtime = [](const Frame& frame) {
    return frame.module.find("libcudart") != std::string::npos || frame.function.starts_with("cudaEvent") ||
           frame.function.starts_with("cudaLaunch") || frame.function.find("cudart") != std::string::npos;
  };
  const auto is_by_hand = [](const Api& api) {
    return api.name.starts_with("cuCtxCreate") || api.name.starts_with("cuModuleLoad");
  };
  return trace.info.kind != RunKind::imported && std::ranges::none_of(trace.frames, is_runtime) &&
         std::ranges::any_of(trace.apis, is_by_hand);
}

}  // namespace

std::string_view name_of(Dialect dialect) {
  constexpr std::array names{"cuda-runtime", "cuda-driver", "python", "pytorch",
                             "triton",       "cupy",        "numba",  "jax"};
  return names[static_cast<std::size_t>(dialect)];
}

Dialects::Dialects(const spans::Spans& spans) : spans_(spans) {
  const Trace& trace = spans.trace();
  if (uses_driver_alone(trace)) native_ = Dialect::cuda_driver;
  std::optional<Dialect> found = first_that([&](const Framework& one) {
    return std::ranges::any_of(trace.names, [&](const std::string& name) { return is_named_by(one, name); });
  });
  if (!found) {
    found = first_that([&](const Framework& one) {
      return std::ranges::any_of(trace.frames, [&](const Frame& frame) { return is_in(one, frame); });
    });
  }
  python_ = found.value_or(Dialect::python);
}

Dialect Dialects::of(const spans::Stopwatch& stopwatch, const spans::Reading& reading) const {
  constexpr std::uint32_t launches_to_try = 64;  // One framework or another shows long before.
  const Trace& trace = spans_.trace();
  if (!is_python_site(trace, stopwatch.stop.site)) return native_;
  if (const auto dialect = called_at(spans_, stopwatch.stop.site)) return *dialect;
  const work::Submissions& submitted = spans_.submissions(reading);
  const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
  for (std::uint32_t at = own.first; at < std::min(own.end, own.first + launches_to_try); ++at) {
    if (const auto dialect = called_at(spans_, trace.calls[submitted[at].call].site)) return *dialect;
    const std::string& name = trace.names[trace.works[submitted[at].work].name];
    if (const auto dialect = first_that([&](const Framework& one) { return is_named_by(one, name); }))
      return *dialect;
  }
  return python_;
}

}  // namespace truelap::findings
