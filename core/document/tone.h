// Colours. Those of the three timings are from the Okabe-Ito set, which readers with any common colour
// blindness can tell apart.
#pragma once

#include <array>
#include <cstdint>

namespace truelap::document {

/// One colour, as 0xRRGGBB, for a light background and for a dark one.
struct Tone {
  std::uint32_t light = 0;
  std::uint32_t dark = 0;
  auto operator<=>(const Tone&) const = default;
};

namespace tone {
constexpr Tone kernel{0x009E73, 0x2DBE93};
constexpr Tone event{0xE69F00, 0xEFB036};
constexpr Tone host{0x0072B2, 0x4C9FDC};
constexpr Tone range{0xCC79A7, 0xD68FB7};
constexpr Tone missed{0xD13B1F, 0xFF7A5E};
constexpr Tone neutral{0x7C8696, 0x8893A3};
constexpr Tone faint{0xB4BAC4, 0x6D7684};
}  // namespace tone

/// How good a piece of news is.
enum class Mood : std::uint8_t { good, neutral, warning, bad };

constexpr Tone tone_of(Mood mood) {
  constexpr std::array<Tone, 4> tones{
      {{0x007A59, 0x3CCB9F}, {0x626C7C, 0x9AA4B3}, {0xA15F00, 0xF0B445}, {0xC4301A, 0xFF8068}}};
  return tones[static_cast<std::size_t>(mood)];
}

/// The tone of the nth of several series that have none of their own. None is that of a timing.
constexpr Tone nth_tone(std::size_t index) {
  constexpr std::array<Tone, 6> tones{{{0x5B4FB5, 0xA59BF0},
                                       {0xCC6677, 0xDD7F8F},
                                       {0x2A9DB5, 0x6CCBE0},
                                       {0x8C6D31, 0xC4A563},
                                       {0x99408F, 0xC97FC1},
                                       {0x4B5260, 0xC3C9D3}}};
  return tones[index % tones.size()];
}

}  // namespace truelap::document
