#include "core/analysis/spans/library_frames.h"

#include <algorithm>

#include "core/model/text.h"

namespace truelap::spans {
namespace {

using Words = std::initializer_list<std::string_view>;

bool has_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [text](auto part) { return text.find(part) != text.npos; });
}

bool starts_with_any(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [text](auto start) { return text.starts_with(start); });
}

/// "torch/cuda/streams.py", or nothing if the path is in no installed package.
std::string_view inside_packages(std::string_view path) {
  constexpr std::string_view folder = "-packages/";
  if (!has_any(path, {"/site-packages/", "/dist-packages/"})) return {};
  return path.substr(path.rfind(folder) + folder.size());
}

bool is_shared_library(const Frame& frame) {
  const std::string_view module = file_name(frame.module);
  if (!has_any(module, {".so"})) return false;
  return starts_with_any(frame.module, {"/usr/lib", "/lib", "/usr/local/cuda", "/usr/local/nvidia"}) ||
         !inside_packages(frame.module).empty() || has_any(frame.module, {"/lib/julia/", "/lib-dynload/"}) ||
         starts_with_any(module, {"libc.so",     "libstdc++",   "libc++",      "libpthread",    "libcuda.",
                                  "libcudart",   "libcudnn",    "libcupti",    "libcublas",     "libcufft",
                                  "libcusolver", "libcusparse", "libnccl",     "libnvinfer",    "libgomp",
                                  "libomp",      "libiomp",     "libnvomp",    "libgfortran",   "libmpi",
                                  "libtruelap",  "libpython",   "libjulia",    "libjvm",        "libLLVM",
                                  "libtorch",    "libc10",      "libopenblas", "libbenchmark.", "libasan",
                                  "libtsan"});
}

/// For code that was linked into the program and has no debug information.
bool has_library_name(const Frame& frame) {
  const std::string name = qualified_name(frame);
  // The user's lambda is inlined into the function that std makes to call it.
  if (name.starts_with("std::"))
    return !has_any(name, {"_M_invoke", "_M_run"}) || !has_any(frame.function, {"lambda"});
  return name == "_start" || (name.starts_with("_RN") && has_any(name, {"3std"})) ||
         starts_with_any(name,
                         {"__cudart", "libcudart_", "cudart::", "cudaEvent", "cudaLaunch", "__cudaLaunch"});
}

}  // namespace

std::string qualified_name(const Frame& frame) {
  const std::string name = short_name(frame.function);
  const std::size_t space = name.rfind(' ', name.find("operator"));
  return space == std::string::npos ? name : name.substr(space + 1);
}

std::string_view package_of(const Frame& frame) {
  const std::string_view inside =
      inside_packages(frame.kind == FrameKind::python ? frame.file : frame.module);
  return inside.substr(0, inside.find('/'));
}

std::string library_of(const Frame& frame) {
  if (const std::string_view package = package_of(frame); !package.empty()) return std::string(package);
  if (frame.kind == FrameKind::python) return "Python's library";
  return is_shared_library(frame) ? std::string(file_name(frame.module)) : qualified_name(frame);
}

bool is_interpreter(const Frame& frame) {
  const std::string_view module = file_name(frame.module);
  constexpr std::string_view python = "python";
  return frame.kind == FrameKind::native &&
         (module.starts_with("libpython") || frame.function.starts_with("time.") ||
          (module.starts_with(python) &&
           module.find_first_not_of("0123456789.t", python.size()) == module.npos));
}

bool is_library_code(const Frame& frame) {
  if (frame.kind == FrameKind::python) {
    return !inside_packages(frame.file).empty() ||
           has_any(frame.file, {"/lib/python3", "/lib64/python3", "<frozen", "<shim>", "/torchinductor_",
                                "<timeit-src>", "<magic-timeit>"});
  }
  return is_interpreter(frame) || is_shared_library(frame) || frame.function == signal_handler ||
         starts_with_any(frame.function, {"__sanitizer", "__asan", "__tsan", "__lsan", "__interceptor_",
                                          "___interceptor_"}) ||
         has_any(frame.file, {"/usr/include/", "/include/c++/", "/include/crt/", "/include/cuda",
                              "/include/thrust/", "/include/cub/", "/include/cccl/", ".cudafe1.", "/rustc/",
                              "/libsanitizer/", "/compiler-rt/"}) ||
         (frame.file.empty() && has_library_name(frame));
}

bool gives_the_time(const Frame& frame) {
  if (frame.kind == FrameKind::python) return frame.function == "time" || frame.function == "now";
  const std::string name = qualified_name(frame);
  return has_any(name, {"chrono::", "_get_wtime", "MPI_Wtime", "_hrtime", "Instant", "SystemTime",
                        "_gfortran_system_clock", "_gfortran_cpu_time", "_gfortran_date_and_time",
                        "_gfortran_second", "_gfortran_etime"}) ||
         name.ends_with("clock_gettime") || name.ends_with("gettimeofday") ||
         name.ends_with("interceptor_time") ||
         (has_any(frame.file, {"/rustc/"}) && frame.file.ends_with("/time.rs"));
}

bool times_for_caller(const Frame& frame) {
  const std::string_view path = frame.kind == FrameKind::python ? frame.file : frame.module;
  const std::string_view inside = inside_packages(path);
  const bool names_library = frame.kind == FrameKind::python || is_shared_library(frame);
  const std::string where = names_library ? std::string(inside.empty() ? file_name(path) : inside) : "";
  return has_any(lower_case(where + " " + qualified_name(frame)),
                 {"bench", "timer", "timeit", "timing", "stopwatch", "pyperf", "magics/execution"});
}

bool dispatches_magic(const Frame& frame) {
  return has_any(frame.file,
                 {"/IPython/core/interactiveshell.py", "/IPython/core/magic.py", "-packages/decorator.py"});
}

bool times_on_request(const Frame& frame) {
  return has_any(package_of(frame), {"lightning"}) &&
         has_any(frame.file, {"/profilers/", "/callbacks/timer.py"});
}

bool is_runner(std::string_view package) {
  return starts_with_any(package, {"pytest", "_pytest", "IPython", "ipykernel", "coverage", "nose"}) ||
         package == "torch";
}

}  // namespace truelap::spans
