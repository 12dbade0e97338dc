#include <nlohmann/json.hpp>

#include "core/writers/writers.h"

namespace truelap::writers {
namespace {

/// Deeper lists and objects take one line each: a reading, a frame, a kernel.
constexpr int deepest_indented = 4;

/// Writes as it goes, which nlohmann's own writer cannot.
struct JsonStream {
  std::ostream& out;
  int depth = 0;

  void operator()(std::monostate /*null*/) const { out << "null"; }
  void operator()(const auto& scalar) const {
    out << nlohmann::json(scalar).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  void operator()(const document::Items& items) const {
    bracket("[]", items.size, [&](std::size_t index) { inner(items.at(index)); });
  }
  void operator()(const document::Members& members) const {
    bracket("{}", members.size(), [&](std::size_t index) {
      (*this)(members[index].key);
      out << ": ";
      inner(members[index].value);
    });
  }

  void inner(const document::Data& data) const { std::visit(JsonStream{out, depth + 1}, data.value()); }

  void bracket(std::string_view marks, std::size_t size, const auto& write) const {
    const bool is_indented = depth < deepest_indented && size > 0;
    out << marks.front();
    for (std::size_t index = 0; index < size; ++index) {
      if (index > 0) out << (is_indented ? "," : ", ");
      if (is_indented) out << '\n' << std::string(depth + 1, ' ');
      write(index);
    }
    if (is_indented) out << '\n' << std::string(depth, ' ');
    out << marks.back();
  }
};

}  // namespace

void write_json(std::ostream& out, const document::Document& document) {
  JsonStream{out}(document.data);
  out << '\n';
}

}  // namespace truelap::writers
