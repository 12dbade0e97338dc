#pragma once

#include <cstdint>
#include "capture/spool/thread_log.h"

namespace truelap::inject {

/// Starts logging driver calls. `start` is when the driver handed over control, inside cuInit.
bool follow_calls(std::int64_t start);

/// Switches the calls that are only logged, and that tell the recorder nothing that it needs later.
void follow_logged_calls(bool follows);

void stop_following_calls();
bool is_any_stream_capturing();

/// `name` must live as long as the process.
std::uint32_t api_id(spool::ThreadLog& log, const char* name, records::CallKind kind);

}  // namespace truelap::inject
