#include <map>

#include "core/runs/subject.h"

namespace truelap::runs {
namespace {

/// Subjects match when they alone, one on each side, have a key. An empty key matches nothing.
using MatchKey = std::string (*)(const RunSubject&);

std::string timer_kind(const RunSubject& subject) {
  return subject.id.substr(0, subject.id.find(':'));
}

/// A kernel that is on one side only, and is launched as often as one that is on the other, was renamed.
std::string launches_of(const RunSubject& subject) {
  return subject.kind == SubjectKind::kernel ? std::to_string(subject.values.front().count) : "";
}

// From the surest evidence to the weakest. A stopwatch's id counts the stopwatches of its function, so one
// added above it shifts the id; the kernels that it times come first for that reason.
constexpr std::array<MatchKey, 8> match_keys{
    [](const RunSubject& s) { return s.id + '\0' + s.name + '\0' + s.detail + '\0' + s.work; },
    [](const RunSubject& s) {
      const bool usable = s.kind == SubjectKind::stopwatch && !s.work.empty();
      return usable ? timer_kind(s) + '\0' + s.detail + '\0' + s.work : std::string();
    },
    [](const RunSubject& s) { return s.id + '\0' + s.detail + '\0' + s.work; },
    [](const RunSubject& s) { return s.id + '\0' + s.name + '\0' + s.detail; },
    [](const RunSubject& s) {
      return s.kind == SubjectKind::stopwatch ? s.name + '\0' + s.detail : std::string();
    },
    [](const RunSubject& s) { return s.id; },
    [](const RunSubject& s) {
      return launches_of(s).empty() ? std::string() : launches_of(s) + '\0' + s.detail;
    },
    launches_of,
};

/// A group that is labelled by its work, "gemm (8,1,1) x (32,1,1) #2", keeps all but the name if that
/// changes.
std::string without_kernel(const std::string& label) {
  const std::size_t block = label.rfind(") x (");
  return block == label.npos ? label : label.substr(label.rfind('(', block) + 1);
}

using Holders = std::map<std::pair<SubjectKind, std::string>, std::vector<std::uint32_t>>;

Holders holders_of(const std::vector<RunSubject>& subjects, const std::vector<bool>& taken, MatchKey key_of,
                   bool renamed) {
  Holders holders;
  for (std::uint32_t i = 0; i < subjects.size(); ++i) {
    if (taken[i]) continue;
    if (std::string key = key_of(subjects[i]); !key.empty()) {
      holders[{subjects[i].kind,
               key + '\0' + (renamed ? without_kernel(subjects[i].group) : subjects[i].group)}]
          .push_back(i);
    }
  }
  return holders;
}

}  // namespace

std::vector<std::uint32_t> match_subjects(const std::vector<RunSubject>& earlier,
                                          const std::vector<RunSubject>& later) {
  std::vector<std::uint32_t> matches(later.size(), no_id);
  std::vector<bool> earlier_taken(earlier.size());
  std::vector<bool> later_taken(later.size());
  const auto match_by = [&](MatchKey key_of, bool renamed) {
    const Holders known = holders_of(earlier, earlier_taken, key_of, renamed);
    for (const auto& [key, holders] : holders_of(later, later_taken, key_of, renamed)) {
      const auto other = known.find(key);
      if (other == known.end() || other->second.size() != holders.size()) continue;
      // Subjects that are alike in everything can only be paired in order.
      if (holders.size() > 1 && key_of != match_keys.front()) continue;
      for (std::size_t i = 0; i < holders.size(); ++i) {
        matches[holders[i]] = other->second[i];
        earlier_taken[other->second[i]] = true;
        later_taken[holders[i]] = true;
      }
    }
  };
  for (const bool renamed : {false, true}) {
    for (const MatchKey key_of : match_keys) match_by(key_of, renamed);
  }
  return matches;
}

}  // namespace truelap::runs
