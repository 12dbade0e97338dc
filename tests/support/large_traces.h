#pragma once

#include "core/model/trace.h"

namespace truelap {

/// The same run, with its long tables in pages of 2^`page_bits` rows.
std::shared_ptr<const Trace> in_pages(const Trace& trace, unsigned page_bits);

/// A synthetic run of about so many samples. Line 16 calls a function whose lines 30 and 31 take turns, for a
/// few milliseconds each.
std::shared_ptr<const Trace> sampled_run(std::uint32_t samples);

/// A synthetic run of about so many launches, in bursts from two threads to five streams, with a few very
/// long kernels. Each burst has a right host timer round it, on lines 10 and 15. The kernel "needle" runs
/// once.
std::shared_ptr<const Trace> bursty_run(std::uint32_t launches, unsigned seed = 1);

}  // namespace truelap
