#pragma once

#include <string>
#include <string_view>

namespace truelap::runs {

/// A kernel's name with what differs between profilers taken out: namespaces, parameters, casts and spacing.
struct KernelIdentity {
  std::string function;
  std::string template_arguments;  ///< Empty if there are none, or if each profiler spells them its own way.

  bool may_be(const KernelIdentity& other) const {
    return function == other.function && (template_arguments.empty() || other.template_arguments.empty() ||
                                          template_arguments == other.template_arguments);
  }
};

KernelIdentity identity_of(std::string_view demangled);

}  // namespace truelap::runs
