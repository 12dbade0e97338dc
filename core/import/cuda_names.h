#pragma once

// CUDA's names and numbers, as other profilers store them.

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/entities.h"

namespace truelap::importers {

/// From a runtime or driver function's name, with or without a version such as "_v3020".
Api api_named(std::string_view name);

/// From CUPTI's callback id. Calls that matter to no ledger are named by their number.
Api runtime_api(std::int64_t callback_id);
Api driver_api(std::int64_t callback_id);

/// "Copy HtoD" for CUPTI_ACTIVITY_MEMCPY_KIND_HTOD.
std::string copy_name(std::int64_t kind);
/// "Copy HtoD" for "[CUDA memcpy HtoD]", "[CUDA memcpy Host-to-Device]" or "Memcpy HtoD (Pageable ->
/// Device)".
std::string copy_name(std::string_view printed);

/// From CUpti_ActivityStreamFlag.
StreamKind stream_kind(std::int64_t flag);

}  // namespace truelap::importers
