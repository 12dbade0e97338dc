#pragma once

// The JSON of a PyTorch profiler trace, turned into plain values.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/import/event_batches.h"
#include "core/model/entities.h"

namespace truelap::importers {

struct KinetoEvent {
  enum class Kind : std::uint8_t {
    other,
    kernel,
    copy,
    memset,
    call,
    annotation,
    framework_operator,
    python_function,
    wait,
    event_record,
    process_name,
    thread_name,
    uncategorised,
  };
  Kind kind = Kind::other;
  std::string_view name;  ///< For the two kinds that name something, that name.
  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::int64_t pid = 0;
  std::int64_t tid = 0;

  // From "args"; -1 where absent.
  std::int64_t device = -1;
  std::int64_t context = -1;
  std::int64_t stream = -1;
  std::int64_t correlation = -1;
  std::int64_t bytes = -1;  ///< Or shared memory.
  std::int64_t registers = -1;
  std::int64_t event = -1;
  std::int64_t record_stream = -1;  ///< Of the event that a wait is for.
  std::int64_t record_correlation = -1;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::string_view details;  ///< JAX's and TensorFlow's, of a kernel, copy or memset.
  bool is_step = false;
};

class KinetoParser {
 public:
  KinetoParser();
  ~KinetoParser();

  /// Keeps the events that Truelap uses. Their names last until the next call. Throws Error.
  void parse(EventBatch& batch);

  std::vector<KinetoEvent> events;
  std::uint64_t left_out = 0;  ///< Spans of other kinds.

 private:
  struct Json;
  std::unique_ptr<Json> json_;
};

struct KinetoOutline {
  bool is_kineto = false;
  std::int64_t base_time = 0;
  std::optional<int> rank;
  std::string host;
  std::vector<Device> devices;
};

KinetoOutline parse_kineto_outline(const std::string& json);

}  // namespace truelap::importers
