// Does for the libraries that are already loaded what LD_PRELOAD would have done, and undoes it.
#pragma once

namespace truelap::attach {

/// Points their imports of the clock functions, and of CUPTI's, at the hooks.
void redirect_imports();

void restore_imports();

}  // namespace truelap::attach
