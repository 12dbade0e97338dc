#pragma once

// What cuptiGetVersion gives, for the releases that the recorder tells apart.

namespace truelap::records {

/// Before it, tracing a graph as one operation can crash the program.
constexpr int cupti_12_6 = 24;
/// Brings Blackwell, and buffers for each thread that another thread may flush.
constexpr int cupti_12_8 = 26;
/// Event timestamps can be asked for alone.
constexpr int cupti_12_9 = 27;
/// Knows the calls of CUDA 13, and no GPU before Turing.
constexpr int cupti_13 = 130'000;
/// Before it, switching off the tracing of kernels can deadlock.
constexpr int cupti_13_update_1 = 130'001;

}  // namespace truelap::records
