#pragma once

// How times and names are written for people, the same in every report and view.

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/time.h"

namespace truelap {

/// Four significant digits in the unit that fits: "812 ns", "16.83 µs", "2.004 ms", "20.00 s".
std::string format_duration(Duration duration);

/// Every digit, in the largest unit that `scale` reaches: "3600.000000125 s", "2.5 ms".
std::string format_exact(Duration value, Duration scale);
inline std::string format_exact(Duration value) {
  return format_exact(value, value);
}

/// These two change ASCII letters only.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// With an ellipsis if it has more than `letters`.
std::string shortened(const std::string& text, std::size_t letters);

/// "12,000".
std::string grouped(std::uint64_t count);

/// So many significant digits, with no exponent: "132,300", "0.01508".
std::string format_figure(double value, int digits = 4);
/// Three digits, with a decimal prefix: "4.81 TB/s".
std::string format_amount(double value, std::string_view unit);
/// "1 launch", "12,000 launches".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

/// The C++ name of a mangled symbol; any other text as it is.
std::string demangle(const std::string& symbol);

/// "ns::gemm" for "void ns::gemm<float, 4>(float*, int)".
std::string short_name(std::string_view demangled);

/// What follows the last slash.
std::string_view file_name(std::string_view path);

/// With a replacement character for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// Replaces those and control characters, so that a name from a capture cannot drive a terminal or break a
/// line.
std::string printable(std::string_view text);

}  // namespace truelap
