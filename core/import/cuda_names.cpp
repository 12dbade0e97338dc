#include "core/import/cuda_names.h"

#include <fmt/format.h>

#include <span>

#include "core/import/text/strings.h"

namespace truelap::importers {
namespace {

using NumberedName = std::pair<int, std::string_view>;

// The ids of cupti_runtime_cbid.h and cupti_driver_cbid.h, which never change.
// clang-format off
constexpr NumberedName runtime_names[] = {
    {3, "GetDeviceCount"}, {4, "GetDeviceProperties"}, {8, "ConfigureCall"}, {9, "SetupArgument"},
    {10, "GetLastError"}, {13, "Launch"}, {16, "SetDevice"}, {17, "GetDevice"}, {20, "Malloc"},
    {21, "MallocPitch"}, {22, "Free"}, {23, "MallocArray"}, {24, "FreeArray"}, {25, "MallocHost"},
    {26, "FreeHost"}, {27, "HostAlloc"}, {31, "Memcpy"}, {32, "Memcpy2D"}, {39, "MemcpyToSymbol"},
    {40, "MemcpyFromSymbol"}, {41, "MemcpyAsync"}, {44, "Memcpy2DAsync"}, {49, "Memset"},
    {51, "MemsetAsync"}, {126, "ThreadSynchronize"}, {129, "StreamCreate"}, {131, "StreamSynchronize"},
    {132, "StreamQuery"}, {133, "EventCreate"}, {134, "EventCreateWithFlags"}, {135, "EventRecord"},
    {136, "EventDestroy"}, {137, "EventSynchronize"}, {138, "EventQuery"}, {139, "EventElapsedTime"},
    {140, "Malloc3D"}, {144, "Memcpy3D"}, {147, "StreamWaitEvent"}, {152, "HostRegister"},
    {164, "DeviceReset"}, {165, "DeviceSynchronize"}, {197, "StreamAddCallback"},
    {198, "StreamCreateWithFlags"}, {206, "MallocManaged"}, {211, "LaunchKernel"}, {213, "Launch"},
    {214, "LaunchKernel"}, {215, "Memcpy"}, {216, "Memcpy2D"}, {223, "MemcpyToSymbol"},
    {224, "MemcpyFromSymbol"}, {225, "MemcpyAsync"}, {228, "Memcpy2DAsync"}, {233, "Memset"},
    {235, "MemsetAsync"}, {239, "StreamSynchronize"}, {240, "StreamQuery"}, {242, "EventRecord"},
    {245, "Memcpy3D"}, {247, "StreamWaitEvent"}, {248, "StreamAddCallback"},
    {269, "LaunchCooperativeKernel"}, {270, "LaunchCooperativeKernel"}, {284, "LaunchHostFunc"},
    {285, "LaunchHostFunc"}, {311, "GraphLaunch"}, {312, "GraphLaunch"},
    {315, "StreamBeginCapture"}, {316, "StreamBeginCapture"}, {319, "StreamEndCapture"}, {320, "StreamEndCapture"},
    {370, "EventRecordWithFlags"},
    {371, "EventRecordWithFlags"}, {373, "MallocAsync"}, {374, "MallocAsync"}, {375, "FreeAsync"},
    {376, "FreeAsync"}, {430, "LaunchKernelExC"}, {431, "LaunchKernelExC"}, {440, "GetDeviceProperties"},
    {486, "EventElapsedTime"}};
constexpr NumberedName driver_names[] = {
    {1, "Init"}, {10, "CtxCreate"}, {17, "CtxSynchronize"}, {18, "ModuleLoad"}, {19, "ModuleLoadData"},
    {20, "ModuleLoadDataEx"}, {21, "ModuleLoadFatBinary"}, {29, "MemAlloc"}, {33, "MemFree"},
    {37, "MemAllocHost"}, {38, "MemFreeHost"}, {39, "MemHostAlloc"}, {43, "MemcpyHtoD"}, {45, "MemcpyDtoH"},
    {47, "MemcpyDtoD"}, {60, "MemcpyHtoDAsync"}, {62, "MemcpyDtoHAsync"}, {64, "MemcpyDtoDAsync"},
    {115, "Launch"}, {119, "EventRecord"}, {120, "EventQuery"}, {121, "EventSynchronize"},
    {123, "EventElapsedTime"}, {125, "StreamQuery"}, {126, "StreamSynchronize"}, {235, "CtxCreate"},
    {243, "MemAlloc"}, {245, "MemFree"}, {271, "MemHostAlloc"}, {276, "MemcpyHtoD"},
    {277, "MemcpyHtoDAsync"}, {278, "MemcpyDtoH"}, {279, "MemcpyDtoHAsync"}, {280, "MemcpyDtoD"},
    {281, "MemcpyDtoDAsync"}, {294, "MemAllocHost"}, {295, "StreamWaitEvent"}, {307, "LaunchKernel"},
    {346, "StreamAddCallback"}, {371, "MemAllocManaged"}, {386, "DevicePrimaryCtxRetain"},
    {397, "MemcpyHtoD"}, {398, "MemcpyDtoH"}, {399, "MemcpyDtoD"}, {421, "MemcpyHtoDAsync"},
    {422, "MemcpyDtoHAsync"}, {423, "MemcpyDtoDAsync"}, {436, "StreamWaitEvent"},
    {437, "StreamAddCallback"}, {439, "StreamQuery"}, {440, "StreamSynchronize"}, {441, "EventRecord"},
    {442, "LaunchKernel"}, {477, "LaunchCooperativeKernel"}, {478, "LaunchCooperativeKernel"},
    {514, "GraphLaunch"}, {515, "GraphLaunch"}, {527, "LaunchHostFunc"}, {528, "LaunchHostFunc"},
    {587, "EventRecordWithFlags"}, {588, "EventRecordWithFlags"}};
// clang-format on

/// By the start of the name after "cuda" or "cu"; the first match counts.
constexpr std::pair<std::string_view, ApiKind> kinds_by_prefix[] = {
    {"LaunchHostFunc", ApiKind::stream_hold},
    {"StreamAddCallback", ApiKind::stream_hold},
    {"StreamWaitValue", ApiKind::stream_hold},
    {"Launch", ApiKind::launch},
    {"GraphLaunch", ApiKind::graph_launch},
    {"Memcpy", ApiKind::copy},
    {"Memset", ApiKind::memset},
    {"EventRecord", ApiKind::event_record},
    {"EventElapsedTime", ApiKind::event_elapsed},
    {"EventSynchronize", ApiKind::event_wait},
    {"EventQuery", ApiKind::event_query},
    {"StreamSynchronize", ApiKind::stream_wait},
    {"StreamQuery", ApiKind::stream_query},
    {"DeviceSynchronize", ApiKind::device_wait},
    {"ThreadSynchronize", ApiKind::device_wait},
    {"CtxSynchronize", ApiKind::device_wait},
    {"StreamWaitEvent", ApiKind::stream_wait_event},
    {"Malloc", ApiKind::allocate},
    {"MemAlloc", ApiKind::allocate},
    {"MemCreate", ApiKind::allocate},
    {"HostAlloc", ApiKind::allocate},
    {"MemHostAlloc", ApiKind::allocate},
    {"HostRegister", ApiKind::allocate},
    {"MemHostRegister", ApiKind::allocate},
    {"Free", ApiKind::free},
    {"MemFree", ApiKind::free},
    {"Init", ApiKind::context_setup},
    {"CtxCreate", ApiKind::context_setup},
    {"CtxDestroy", ApiKind::context_setup},
    {"DevicePrimaryCtxRe", ApiKind::context_setup},
    {"DeviceReset", ApiKind::context_setup},
    {"ModuleLoad", ApiKind::module_load},
    {"LibraryLoad", ApiKind::module_load},
    {"LinkComplete", ApiKind::module_load},
    {"LinkAdd", ApiKind::module_load},
};

Api numbered_api(std::span<const NumberedName> names, std::string_view prefix, std::string_view family,
                 std::int64_t id) {
  const auto known =
      std::find_if(names.begin(), names.end(), [id](const NumberedName& name) { return name.first == id; });
  if (known == names.end()) return {fmt::format("CUDA {} call {}", family, id), ApiKind::other};
  return api_named(fmt::format("{}{}", prefix, known->second));
}

}  // namespace

Api api_named(std::string_view name) {
  const std::size_t version = name.rfind("_v");
  if (version != std::string_view::npos && leading_integer(name.substr(version + 2)).value_or(0) >= 1000) {
    name = name.substr(0, version);
  }
  const std::string_view action = after(name, contains(name, "cuda") ? "cuda" : "cu");
  for (const auto& [prefix, kind] : kinds_by_prefix) {
    if (action.starts_with(prefix)) return {std::string(name), kind};
  }
  return {std::string(name), ApiKind::other};
}

Api runtime_api(std::int64_t callback_id) {
  return numbered_api(runtime_names, "cuda", "runtime", callback_id);
}

Api driver_api(std::int64_t callback_id) {
  return numbered_api(driver_names, "cu", "driver", callback_id);
}

std::string copy_name(std::int64_t kind) {
  // The last three are Nsight Systems' own, for unified memory.
  constexpr std::array directions{"HtoD",           "DtoH",           "HtoA",          "AtoH", "AtoA",
                                  "AtoD",           "DtoA",           "DtoD",          "HtoH", "PtoP",
                                  "HtoD (unified)", "DtoH (unified)", "DtoD (unified)"};
  return kind >= 1 && kind <= std::ssize(directions) ? fmt::format("Copy {}", directions[kind - 1]) : "Copy";
}

std::string copy_name(std::string_view printed) {
  if (const std::string_view to = after(printed, "-to-"), from = after(printed, "emcpy ");
      !to.empty() && !from.empty())
    return fmt::format("Copy {}to{}", from[0], to[0]);
  const std::string_view direction = after(printed, "emcpy ").substr(0, 4);
  return contains(direction, "to") ? fmt::format("Copy {}", direction) : "Copy";
}

StreamKind stream_kind(std::int64_t flag) {
  switch (flag) {
    case 1: return StreamKind::blocking;
    case 2: return StreamKind::non_blocking;
    case 3: return StreamKind::legacy;
    default: return StreamKind::unknown;
  }
}

}  // namespace truelap::importers
