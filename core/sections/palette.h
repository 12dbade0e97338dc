// Each thing keeps one colour and one name in every chart.
#pragma once

#include "core/analysis/blame/host_time.h"
#include "core/analysis/timings.h"
#include "core/document/tone.h"

namespace truelap::sections {

constexpr document::Tone tone_of(Term term) {
  constexpr std::array<document::Tone, all_terms.size()> tones{{
      document::tone::kernel,
      {0x86D3BE, 0x9ADCC9},
      {0xCC6677, 0xDD7F8F},
      {0x99408F, 0xB968B0},
      {0x8C6D31, 0xB08F4F},
      {0xDDCC77, 0xD8C87C},
      document::tone::faint,
      document::tone::host,
      {0x9C86DB, 0xAC99E6},
      {0xA3CDEB, 0xAFD3EE},
      {0x4B5260, 0xC3C9D3},
      {0x6B1D45, 0xE85C9E},
  }};
  return tones[static_cast<std::size_t>(term)];
}

/// As the ledger's term for such time, where there is one.
constexpr document::Tone tone_of(blame::Cause cause) {
  switch (cause) {
    case blame::Cause::launches: return tone_of(Term::launch);
    case blame::Cause::wait: return tone_of(Term::wait);
    case blame::Cause::pageable_copy: return tone_of(Term::clock);  // Not as a copy, which looks busy.
    case blame::Cause::allocation: return tone_of(Term::allocation);
    case blame::Cause::setup: return tone_of(Term::setup);
    case blame::Cause::gc: return tone_of(Term::backlog);
    case blame::Cause::collective: return tone_of(Term::foreign);
    default: return tone_of(Term::host);
  }
}

constexpr document::Mood mood_of(Verdict verdict) {
  using enum document::Mood;
  return std::array{good, neutral, warning, bad}[static_cast<std::size_t>(verdict)];
}

constexpr document::Tone tone_of(Verdict verdict) {
  return tone_of(mood_of(verdict));
}

constexpr document::Tone tone_of(analysis::Timing timing) {
  using namespace document::tone;
  return std::array{kernel, event, host, range}[static_cast<std::size_t>(timing)];
}

constexpr const char* title_of(analysis::Timing timing) {
  return std::array{"GPU work (busy)", "CUDA events", "Host clock",
                    "Range"}[static_cast<std::size_t>(timing)];
}

}  // namespace truelap::sections
