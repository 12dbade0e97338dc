#pragma once

#include "core/analysis/analysis.h"

namespace truelap::wording {

/// Its place, but for a stop that lies above the start: "train.py:44 to the next 43".
std::string place_in_words(const Stopwatch& stopwatch);

/// "bench.cu:41-45  CUDA events x100  [warm-up]"
std::string title_of(const Stopwatch& stopwatch);

/// "Do not believe this number."
std::string_view meaning_of(Verdict verdict);

/// What a stopwatch typically read and what that is made of, or why that cannot be told.
std::string summary_of(const Analysis& analysis, const Stopwatch& stopwatch);

/// How it is known that the program subtracts a host stopwatch's two reads.
std::string pairing_in_words(const Stopwatch& stopwatch);

/// "the mean of the 20 readings / 100 launches"
std::string derivation_of(const Analysis& analysis, const PrintedNumber& number);
/// "the mean of the 20 readings"
std::string readings_in_words(std::size_t count, Statistic statistic, std::size_t first, std::size_t end);

}  // namespace truelap::wording
