#include "core/wording/kernel_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/model/text.h"

namespace truelap::wording {
namespace {

using Words = std::vector<std::string_view>;

Words identifiers_in(std::string_view text) {
  const auto is_letter = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
  };
  Words words;
  for (auto start = text.begin(); (start = std::find_if(start, text.end(), is_letter)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), is_letter);
    words.emplace_back(std::exchange(start, end), end);
  }
  return words;
}

/// PyTorch's generic kernels carry their operation as a functor, or as a lambda in the function that launches
/// them.
std::string operation_among(const Words& arguments) {
  constexpr std::array wrappers{"AUnaryFunctor",
                                "BUnaryFunctor",
                                "BinaryFunctor",
                                "BinaryOpListAlphaFunctor",
                                "BinaryOpScalarFunctor",
                                "BinaryOpScalarListFunctor",
                                "PointwiseOpScalarFunctor",
                                "PointwiseOpScalarListFunctor",
                                "UnaryOpFunctor"};
  for (std::string_view word : arguments) {
    if (word.starts_with("gpu_") || std::ranges::count(wrappers, word) > 0) continue;
    if (word.starts_with("CUDAFunctor")) return std::string(word.substr(word.find('_') + 1));
    for (const std::string_view ending : {"_kernel_cuda", "_kernel_impl", "_cuda_kernel", "_kernel", "_cuda",
                                          "CUDAKernelImpl", "_functor", "Functor", "Ops"}) {
      if (word.size() > ending.size() && word.ends_with(ending))
        return lower_case(word.substr(0, word.size() - ending.size()));
    }
    if (word == "plus" || word == "multiplies" || word == "divides") return std::string(word);
  }
  return {};
}

}  // namespace

std::string readable_name(const std::string& demangled) {
  std::string name = short_name(demangled);
  const std::size_t open = demangled.find('<');
  const Words arguments =
      identifiers_in(open == demangled.npos ? "" : std::string_view(demangled).substr(open));
  if (name.starts_with("cutlass::Kernel") && !arguments.empty() && arguments.front().starts_with("cutlass_"))
    return std::string(arguments.front());
  if (!name.starts_with("at::")) return name;
  name.erase(0, name.rfind(':') + 1);
  const std::string operation = operation_among(arguments);
  for (const char* family : {"elementwise", "reduce", "multi_tensor"}) {
    if (name.find(family) != name.npos && !operation.empty()) name = family + (" " + operation);
  }
  constexpr std::array<std::string_view, 7> types{"float", "double", "Half",   "BFloat16",
                                                  "long",  "bool",   "complex"};
  const auto type = std::ranges::find_first_of(arguments, types);
  return type == arguments.end() ? name : name + "<" + lower_case(*type) + ">";
}

std::string describe_migration(const Trace& trace, const Migration& migration) {
  constexpr std::array causes{"on faults", "prefetched", "evicted"};
  return fmt::format("{} {} GPU {}, {}", format_amount(static_cast<double>(migration.bytes), "B"),
                     migration.to_host != 0 ? "from" : "to", trace.devices[migration.device].ordinal,
                     causes[static_cast<std::size_t>(migration.cause)]);
}

}  // namespace truelap::wording
