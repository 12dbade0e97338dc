// The sentences of `truelap profile`.
#pragma once

#include "core/analysis/blame/profile.h"

namespace truelap::wording {

/// "train.py:52", "between a.cu:30 and a.cu:34"; empty with no line.
std::string place_of(const blame::Citation& citation);
/// The same with its source: "train.py:52 `for batch in loader`".
std::string quote_of(const blame::Citation& citation);
/// For a bar or a cell, where nothing else is round it: "train.py:52  for batch in loader".
std::string label_of(const blame::Citation& citation);
/// "rank 1", or "process 4711".
std::string name_of_process(const Trace& trace, ProcessId process);

/// "Step: 41.20 ms x300. The GPU works for 58% of it."
std::string headline_of(const blame::Profile& profile);
/// The same of the least busy process.
std::string headline_of(const Trace& trace, const blame::RunProfile& run);
/// What lies outside the steps that count; empty if nothing much does.
std::string left_out_in_words(const blame::Profile& profile);
/// "24 hidden waits a step drain the queue"
std::string reason_of(const blame::Charge& charge, bool is_step);
/// Empty if there is nothing to say beyond the line.
std::string_view advice_for(const blame::Charge& charge);
/// "Every 10th step takes 390.0 ms more, ..."; empty if no slow steps matter.
std::string slow_steps_in_words(const blame::Profile& profile);
/// Empty unless the rank mostly waits.
std::string lateness_in_words(const Trace& trace, const blame::Collective& collective);

}  // namespace truelap::wording
