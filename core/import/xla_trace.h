// The traces of JAX and TensorFlow: Chrome's format with no categories. The names of an event's process and
// thread say what it is, and a launch on the host bears its kernel's name.
#pragma once

#include <unordered_set>
#include "core/import/kineto_json.h"
#include "core/import/timeline_builder.h"

namespace truelap::importers {

class XlaTrace {
 public:
  using ThreadNames = std::map<std::pair<std::int64_t, std::int64_t>, std::string>;

  void add(const KinetoEvent& event);
  std::size_t size() const { return spans_.size(); }
  /// Null if no span is on a GPU's stream.
  Imported finish(const std::map<std::int64_t, std::string>& process_names, const ThreadNames& thread_names,
                  std::vector<Notice> notices) &&;

 private:
  struct Span {
    SourceSpan time;
    std::int64_t pid, tid;
    std::uint32_t correlation, context;
    const std::string* name;
    const std::string* details;
    bool is_step;
  };

  Work work_of(const Span& span);

  TimelineBuilder builder_{"JAX or TensorFlow profiler", TimelineBuilder::Zero::start_of_run};
  std::unordered_set<std::string> texts_;
  std::vector<Span> spans_;
};

}  // namespace truelap::importers
