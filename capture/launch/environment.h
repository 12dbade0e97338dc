#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace truelap::launch {

using Environment = std::map<std::string, std::string>;

Environment own_environment();

/// Makes a target load the clock hooks, after whatever is preloaded already. Throws Error.
void preload_clock_hooks(Environment& environment, const std::filesystem::path& libraries);

/// The few variables that bear on timing. No other is stored, since any might be a secret.
std::vector<std::pair<std::string, std::string>> variables_to_store(const Environment& environment);

std::string host_name();

/// Replaces %q{NAME} with that variable, %h with the host, %p with this process's id and %% with %.
/// Throws Error.
std::string expand_output_name(std::string_view pattern, const Environment& environment);

}  // namespace truelap::launch
