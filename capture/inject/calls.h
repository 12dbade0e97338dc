#pragma once

#include <cstdint>
#include "capture/spool/thread_log.h"

namespace truelap::inject {

/// Follows the calls whose effects outlast a pause. `start` is when the driver handed over control, inside
/// cuInit.
bool follow_calls(std::int64_t start);

/// Logs calls from now on.
bool follow_logged_calls();
void ignore_logged_calls();

void stop_following_calls();
bool is_any_stream_capturing();

/// `name` must live as long as the process.
std::uint32_t api_id(spool::ThreadLog& log, const char* name, records::CallKind kind);

}  // namespace truelap::inject
