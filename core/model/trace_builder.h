#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "core/model/trace.h"

namespace truelap {

/// Collects a trace in any order. Each lookup returns the id of an equal entity, adding it if it is new.
class TraceBuilder {
 public:
  /// Append rows here. Until `finish`, a row's id is the one that `push_back` returned.
  Trace& draft() { return draft_; }

  /// Before any call or operation is added: those then take a fifth of the memory, and are never plain
  /// columns.
  void pack_as_it_grows(unsigned page_bits = usual_page_bits) {
    draft_.calls.pack_as_it_grows(page_bits);
    draft_.operations.pack_as_it_grows(page_bits);
  }

  ProcessId process(std::int64_t pid, const std::string& host = {});
  ThreadId thread(ProcessId process, std::int64_t tid);
  /// Streams are the same if their process, device, context and number are; a known kind replaces `unknown`.
  StreamId stream(const Stream& stream);
  NameId name(std::string_view name);
  WorkId work(const Work& work);
  ApiId api(const Api& api);
  ClockId clock(const HostClock& clock);
  FrameId frame(const Frame& frame);
  SiteId site(const Site& site);

  /// Sorts the tables, keeping the order of ties, and validates the result. O(n log n); O(n) if sorted.
  std::shared_ptr<const Trace> finish() &&;

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Trace draft_;
  std::map<std::pair<std::int64_t, std::string>, ProcessId> processes_;
  std::map<std::pair<ProcessId, std::int64_t>, ThreadId> threads_;
  std::map<std::tuple<ProcessId, DeviceId, std::uint32_t, std::uint64_t>, StreamId> streams_;
  std::unordered_map<std::string, NameId, TextHash, std::equal_to<>> names_;
  std::map<Work, WorkId> works_;
  std::map<Api, ApiId> apis_;
  std::map<HostClock, ClockId> clocks_;
  std::map<Frame, FrameId> frames_;
  std::map<Site, SiteId> sites_;
};

}  // namespace truelap
