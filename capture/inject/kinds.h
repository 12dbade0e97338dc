#pragma once

// Which kinds of activity CUPTI traces. One thread at a time may switch them.

namespace truelap::inject {

/// False if kernels cannot be traced. The log says what failed.
bool enable_kinds();

/// Unified memory's migrations, unless that has been asked for since `disable_kinds`.
void enable_migrations();

/// All but kernels, with a CUPTI that could deadlock on those.
void disable_kinds();

}  // namespace truelap::inject
