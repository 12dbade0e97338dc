#include "core/model/text.h"

#include <fmt/format.h>
#define HAVE_DECL_BASENAME 1  // libiberty.h would declare it again, differently.
#include <libiberty/demangle.h>

#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <cmath>

namespace truelap {

std::string format_duration(Duration duration) {
  double value = static_cast<double>(ns(duration));
  if (std::abs(value) < 1000) return fmt::format("{} ns", ns(duration));
  const char* unit = nullptr;
  for (const char* larger : {"µs", "ms", "s"}) {
    value /= 1000;
    unit = larger;
    if (std::abs(value) < 999.95) break;
  }
  const double size = std::abs(value);
  return fmt::format("{:.{}f} {}", value, size < 9.9995 ? 3 : size < 99.995 ? 2 : 1, unit);
}

std::string format_exact(Duration value, Duration scale) {
  constexpr std::array<const char*, 4> names{"ns", "µs", "ms", "s"};
  std::size_t power = 0;
  std::int64_t unit = 1;
  for (; power + 1 < names.size() && std::abs(ns(scale)) >= unit * 1000; ++power) unit *= 1000;
  const std::int64_t size = std::abs(ns(value));
  std::string text = fmt::format("{}{}", value < 0ns ? "−" : "", size / unit);
  if (size % unit != 0) {
    text += fmt::format(".{:0{}}", size % unit, 3 * power);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return fmt::format("{} {}", text, names[power]);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

std::string shortened(const std::string& text, std::size_t letters) {
  const std::string kept = fmt::format("{:.{}}", text, letters);
  return kept.size() == text.size() ? text : kept + "…";
}

std::string grouped(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string format_figure(double value, int digits) {
  if (!(value >= 1e-9 && value < 1e18)) return fmt::format("{:.{}g}", value, digits);
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(value)));
  if (decimals > 0) return fmt::format("{:.{}f}", value, decimals);
  const double unit = std::pow(10, -decimals);
  return grouped(static_cast<std::uint64_t>(std::round(value / unit) * unit));
}

std::string format_amount(double value, std::string_view unit) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); value /= 1000) ++prefix;
  return fmt::format("{:.3g} {}{}", value, prefixes[prefix], unit);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : many);
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  // Back-references let a few hundred letters stand for gigabytes, and __cxa_demangle cannot be stopped.
  struct TooLong {};
  struct Name {
    std::string text;
    std::size_t most;
  } name{{}, 100 * symbol.size()};
  const auto append = [](const char* part, std::size_t size, void* opaque) {
    Name& so_far = *static_cast<Name*>(opaque);
    if (so_far.text.append(part, size).size() > so_far.most) throw TooLong();
  };
  // The default limit, there to save the stack, is 1,024 letters. CUTLASS kernels have a few thousand.
  constexpr std::size_t longest = 8192;
  const int options = DMGL_PARAMS | (symbol.size() <= longest ? DMGL_NO_RECURSE_LIMIT : 0);
  try {
    return cplus_demangle_v3_callback(symbol.c_str(), options, append, &name) != 0 ? name.text : symbol;
  } catch (const TooLong&) {
    return symbol;
  }
}

std::string short_name(std::string_view demangled) {
  std::string name;
  int depth = 0;
  for (const char letter : demangled) {
    if (letter == '<' || letter == '(') {
      ++depth;
    } else if (letter == '>' || letter == ')') {
      depth = std::max(0, depth - 1);
    } else if (depth == 0) {
      name += letter;
    }
  }
  if (name.ends_with(" const")) name.resize(name.size() - 6);
  if (name.starts_with("void ")) name.erase(0, 5);
  // Removing "(anonymous namespace)" leaves its colons behind.
  for (auto place = name.find("::::"); place != std::string::npos; place = name.find("::::", place)) {
    name.erase(place, 2);
  }
  if (name.starts_with("::")) name.erase(0, 2);
  return name.empty() ? std::string(demangled) : name;
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string valid_utf8(std::string_view text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

std::string printable(std::string_view bytes) {
  const std::string text = valid_utf8(bytes);
  std::string result;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    // UTF-8 spells the C1 controls, which terminals also obey, as C2 80 to C2 9F.
    const bool is_c1 = byte == 0xC2 && index + 1 < text.size() && (text[index + 1] & 0xE0) == 0x80;
    if (is_c1) ++index;
    if (is_c1 || byte < 0x20 || byte == 0x7F) {
      result += "�";
    } else {
      result += text[index];
    }
  }
  return result;
}

}  // namespace truelap
