#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/time.h"

namespace truelap::document {

class Data;

/// Makes each item when it is written, so a million readings are never held at once.
struct Items {
  std::size_t size = 0;
  std::function<Data(std::size_t)> at;
};

struct Member;
using Members = std::vector<Member>;

/// A value for scripts. Times are integer nanoseconds, and what is not known is null.
class Data {
 public:
  using Value =
      std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, Items, Members>;

  // They are defined below, where Member is complete.
  Data();
  Data(bool flag);
  template <std::integral Number>
  Data(Number number);
  Data(double number);
  Data(Duration duration);
  Data(Time time);
  Data(std::string text);
  Data(std::string_view text);
  Data(const char* text);
  Data(Items items);
  Data(Members members);
  template <class Known>
  Data(const std::optional<Known>& known);

  const Value& value() const { return value_; }

 private:
  Value value_;
};

struct Member {
  std::string key;
  Data value;
};

inline Data::Data() = default;
inline Data::Data(bool flag) : value_(flag) {}
template <std::integral Number>
Data::Data(Number number)
    : value_(std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>{number}) {}
inline Data::Data(double number) : value_(number) {}
inline Data::Data(Duration duration) : value_(ns(duration)) {}
inline Data::Data(Time time) : value_(ns(time)) {}
inline Data::Data(std::string text) : value_(std::move(text)) {}
inline Data::Data(std::string_view text) : value_(std::string(text)) {}
inline Data::Data(const char* text) : value_(std::string(text)) {}
inline Data::Data(Items items) : value_(std::move(items)) {}
inline Data::Data(Members members) : value_(std::move(members)) {}
template <class Known>
Data::Data(const std::optional<Known>& known) : Data(known ? Data(*known) : Data()) {}

inline Data null_unless(bool is_known, Data value) {
  return is_known ? std::move(value) : Data();
}

inline Data text_or_null(std::string_view text) {
  return null_unless(!text.empty(), text);
}

/// `rows` must outlive the result.
template <class Rows, class Convert = std::identity>
Items items_of(const Rows& rows, Convert convert = {}) {
  return {rows.size(), [&rows, convert](std::size_t index) -> Data { return convert(rows[index]); }};
}

/// The same for rows that it keeps.
template <class Row, class Convert = std::identity>
Items items_of(std::vector<Row>&& rows, Convert convert = {}) {
  const std::size_t size = rows.size();
  return {size,
          [kept = std::move(rows), convert](std::size_t index) -> Data { return convert(kept[index]); }};
}

}  // namespace truelap::document
