#include "core/runs/kernel_identity.h"

#include <algorithm>

#include "core/model/text.h"

namespace truelap::runs {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// "4,Add<float>,1" for "(int)4, at::Add<float>, true>(...": `text` starts after the opening bracket.
std::string plain_arguments(std::string_view text) {
  std::string plain;
  for (int depth = 1; !text.empty();) {
    const std::size_t length = std::find_if_not(text.begin(), text.end(), is_word_letter) - text.begin();
    std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
    if (text.starts_with("<unnamed>")) token = text.substr(0, 9);
    if (token == "(") token = text.substr(0, text.find(')') + 1);
    if (token.empty() || token == "lambda") return {};
    text.remove_prefix(token.size());
    if (text.starts_with("::")) {
      text.remove_prefix(2);
      if (token != ">") continue;
    }
    depth += (token == "<") - (token == ">");
    if (depth == 0) return plain;
    if (token == " " || token == "const" || token[0] == '(') continue;
    if (token == "true" || token == "false") token = token == "true" ? "1" : "0";
    if (token[0] >= '0' && token[0] <= '9') token = token.substr(0, token.find_first_of("ul"));
    plain += token;
  }
  return {};
}

}  // namespace

KernelIdentity identity_of(std::string_view demangled) {
  const std::string name = short_name(demangled);
  KernelIdentity identity{name.substr(name.find_last_of(": ") + 1)};
  const std::size_t place = demangled.find(identity.function + '<');
  if (place != std::string_view::npos)
    identity.template_arguments = plain_arguments(demangled.substr(place + identity.function.size() + 1));
  return identity;
}

}  // namespace truelap::runs
