#include "core/import/kineto_json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "core/import/text/decimal.h"
#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

namespace ondemand = simdjson::ondemand;
using Kind = KinetoEvent::Kind;

Kind kind_of_category(std::string_view category) {
  // Before 2022 the names were capitalised, and some were different.
  constexpr std::pair<std::string_view, Kind> kinds[] = {{"cpu_op", Kind::framework_operator},
                                                         {"cuda_runtime", Kind::call},
                                                         {"kernel", Kind::kernel},
                                                         {"cuda_driver", Kind::call},
                                                         {"gpu_memcpy", Kind::copy},
                                                         {"gpu_memset", Kind::memset},
                                                         {"user_annotation", Kind::annotation},
                                                         {"cuda_sync", Kind::wait},
                                                         {"cuda_event", Kind::event_record},
                                                         {"operator", Kind::framework_operator},
                                                         {"cpu_op", Kind::framework_operator},
                                                         {"python_function", Kind::python_function},
                                                         {"runtime", Kind::call},
                                                         {"memcpy", Kind::copy},
                                                         {"memset", Kind::memset}};
  for (const auto& [name, kind] : kinds) {
    if (std::equal(name.begin(), name.end(), category.begin(), category.end(),
                   [](char lower, char any) { return lower == any || lower == (any | ' '); })) {
      return kind;
    }
  }
  return Kind::other;
}

std::string_view bare_token(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && (token.back() <= ' ' || token.back() == '"')) token.remove_suffix(1);
  if (token.starts_with('"')) token.remove_prefix(1);
  return token;
}

/// Ids are numbers, or in old files strings such as "24572" and "stream 7".
std::int64_t id_of(ondemand::value value) {
  std::string_view token = bare_token(value);
  while (!token.empty() && !is_digit(token[0]) && token[0] != '-') token.remove_prefix(1);
  return leading_integer(token).value_or(-1);
}

std::array<std::uint32_t, 3> dimensions_of(ondemand::value value) {
  std::array<std::uint32_t, 3> sizes{};
  if (value.type() != ondemand::json_type::array) return sizes;
  std::size_t axis = 0;
  for (const ondemand::value size : value.get_array()) {
    if (axis < sizes.size()) sizes[axis++] = static_cast<std::uint32_t>(id_of(size));
  }
  return sizes;
}

void read_arguments(ondemand::object arguments, KinetoEvent& event, std::string_view& given_name) {
  for (ondemand::field field : arguments) {
    const ondemand::raw_json_string key = field.key();
    const auto is = [key](std::string_view name) {
      return key.raw()[0] == name[0] && key.unsafe_is_equal(name);
    };
    if (is("correlation") || is("correlation_id"))
      event.correlation = id_of(field.value());
    else if (is("device"))
      event.device = id_of(field.value());
    else if (is("context") || is("context_id"))
      event.context = id_of(field.value());
    else if (is("stream"))
      event.stream = id_of(field.value());
    else if (is("bytes") || is("shared memory"))
      event.bytes = id_of(field.value());
    else if (is("registers per thread"))
      event.registers = id_of(field.value());
    else if (is("grid"))
      event.grid = dimensions_of(field.value());
    else if (is("block"))
      event.block = dimensions_of(field.value());
    else if (is("wait_on_cuda_event_id") || is("event_id"))
      event.event = id_of(field.value());
    else if (is("wait_on_stream"))
      event.record_stream = id_of(field.value());
    else if (is("wait_on_cuda_event_record_corr_id"))
      event.record_correlation = id_of(field.value());
    else if (is("kernel_details") || is("memcpy_details") || is("memset_details"))
      event.details = bare_token(field.value());
    else if (is("step_num"))
      event.is_step = true;
    else if (is("name") && field.value().type() == ondemand::json_type::string)
      given_name = field.value().get_string();
  }
}

/// Times are microseconds, whatever "displayTimeUnit" says.
std::int64_t nanoseconds_of(std::string_view token, std::string_view key) {
  if (token.empty()) throw Error(fmt::format("an event has no \"{}\"", key));
  const std::optional<Decimal> number = contains(token, ",") ? std::nullopt : parse_decimal(token);
  const std::optional<std::int64_t> nanoseconds = number ? number->integer(3) : std::nullopt;
  if (!nanoseconds) throw Error(fmt::format("an event's \"{}\" of {:.40} is not a time", key, token));
  return *nanoseconds;
}

/// Fields may come in any order, but in the profiler's own the first three rule out most events.
KinetoEvent read_event(ondemand::object object, std::uint64_t& left_out) {
  KinetoEvent event;
  std::string_view phase;
  std::string_view start;
  std::string_view duration;
  std::string_view given_name;
  bool has_category = false;
  const auto is_unused_span = [&] { return phase == "X" && has_category && event.kind == Kind::other; };
  const auto is_frame = [&] {
    return event.kind == Kind::framework_operator || event.kind == Kind::python_function;
  };
  for (ondemand::field field : object) {
    const ondemand::raw_json_string key = field.key();
    const auto is = [key](std::string_view name) {
      return key.raw()[0] == name[0] && key.unsafe_is_equal(name);
    };
    if (is("ph")) {
      phase = bare_token(field.value());
      if (phase != "X" && phase != "M") return {};
    } else if (is("cat")) {
      event.kind = kind_of_category(bare_token(field.value()));
      has_category = true;
    } else if (is("name"))
      event.name = field.value().get_string();
    else if (is("ts"))
      start = bare_token(field.value());
    else if (is("dur"))
      duration = bare_token(field.value());
    else if (is("pid"))
      event.pid = id_of(field.value());
    else if (is("tid"))
      event.tid = id_of(field.value());
    else if (is("args") && !is_frame() && field.value().type() == ondemand::json_type::object)
      read_arguments(field.value().get_object(), event, given_name);
    if (is_unused_span()) break;
  }
  if (phase == "M") {
    event.kind = event.name == "process_name"  ? Kind::process_name
                 : event.name == "thread_name" ? Kind::thread_name
                                               : Kind::other;
    event.name = given_name;
    return event;
  }
  if (phase.empty() && event.kind != Kind::other) throw Error("an event has no \"ph\"");
  if (phase.empty() && !has_category) return {};
  if (!has_category && !start.empty() && !duration.empty()) event.kind = Kind::uncategorised;
  if (event.kind == Kind::other || is_unused_span()) {
    ++left_out;
    return {};
  }
  event.start = nanoseconds_of(start, "ts");
  event.duration = nanoseconds_of(duration, "dur");
  return event;
}

}  // namespace

struct KinetoParser::Json {
  ondemand::parser parser;
};

KinetoParser::KinetoParser() : json_(std::make_unique<Json>()) {}
KinetoParser::~KinetoParser() = default;

void KinetoParser::parse(EventBatch& batch) {
  events.clear();
  batch.json.reserve(batch.json.size() + simdjson::SIMDJSON_PADDING);
  ondemand::document document;
  if (const auto failure = json_->parser.iterate(batch.json, batch.json.capacity()).get(document)) {
    if (failure == simdjson::MEMALLOC) throw std::bad_alloc();
    throw Error(fmt::format("bytes {} to {} are not valid JSON: {}", batch.offset,
                            batch.offset + batch.json.size(), simdjson::error_message(failure)));
  }
  const char* place = batch.json.data();
  const auto at_place = [&](std::string_view why) {
    return Error(fmt::format("byte {}: {}", batch.offset + (place - batch.json.data()), why));
  };
  try {
    for (ondemand::value value : document.get_array()) {
      place = value.raw_json_token().data();
      const KinetoEvent event = read_event(value.get_object(), left_out);
      if (event.kind != Kind::other) events.push_back(event);
    }
  } catch (const simdjson::simdjson_error& cause) {
    throw at_place(fmt::format("the event here or the next is not valid: {}", cause.what()));
  } catch (const Error& cause) {
    throw at_place(cause.what());
  }
}

KinetoOutline parse_kineto_outline(const std::string& json) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto failure = parser.parse(json).get(root)) {
    if (failure == simdjson::MEMALLOC) throw std::bad_alloc();
    throw Error(fmt::format("the part outside \"traceEvents\" is not valid JSON: {}",
                            simdjson::error_message(failure)));
  }
  const auto integer = [](simdjson::simdjson_result<simdjson::dom::element> element) {
    std::int64_t value = 0;
    return element.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  };
  const auto text = [](simdjson::simdjson_result<simdjson::dom::element> element) {
    std::string_view value;
    return element.get(value) == simdjson::SUCCESS ? std::string(value) : std::string();
  };
  KinetoOutline outline{.is_kineto = integer(root["schemaVersion"]).has_value(),
                        .base_time = integer(root["baseTimeNanoseconds"]).value_or(0),
                        .rank = integer(root["distributedInfo"]["rank"]),
                        .host = text(root["host_name"])};
  for (const char* key : {"deviceProperties", "computeProperties"}) {
    simdjson::dom::array devices;
    if (root[key].get(devices) != simdjson::SUCCESS) continue;
    for (const simdjson::dom::element device : devices) {
      const std::optional<std::int64_t> sms = integer(device["numSms"]);
      outline.devices.push_back({.ordinal = static_cast<int>(integer(device["id"]).value_or(-1)),
                                 .name = text(device["name"]),
                                 .sm_count = sms ? sms : integer(device["multiProcessorCount"])});
    }
  }
  return outline;
}

}  // namespace truelap::importers
