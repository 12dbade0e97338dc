// Ways to get from two reads to a difference.
#pragma once

#include <cmath>
#include <random>

#include "common.h"

SCENARIO(chrono_casts) {
  const auto start = Clock::now();
  work();
  const auto stop = Clock::now();
  show(std::chrono::duration_cast<std::chrono::microseconds>(stop - start).count());
  const auto again = std::chrono::time_point_cast<std::chrono::milliseconds>(Clock::now());
  work();
  show(Seconds(Clock::now() - again).count());
}

SCENARIO(fields) {
  timeval start, stop;
  for (int round = 0; round < hidden(2); ++round) {
    gettimeofday(&start, nullptr);
    work();
    gettimeofday(&stop, nullptr);
    show(stop.tv_sec * 1'000'000 + stop.tv_usec - start.tv_sec * 1'000'000 - start.tv_usec);
  }
}

SCENARIO(borrowing) {
  timeval start, stop, taken;
  gettimeofday(&start, nullptr);
  work();
  gettimeofday(&stop, nullptr);
  timersub(&stop, &start, &taken);
  std::printf("%ld.%06ld\n", taken.tv_sec, taken.tv_usec);
}

APART timespec between(timespec start, timespec stop) {
  if (stop.tv_nsec - start.tv_nsec < 0)
    return {stop.tv_sec - start.tv_sec - 1, 1'000'000'000 + stop.tv_nsec - start.tv_nsec};
  return {stop.tv_sec - start.tv_sec, stop.tv_nsec - start.tv_nsec};
}

SCENARIO(difference_helper) {
  timespec first, second, third;
  timespec_get(&first, TIME_UTC);
  timespec_get(&second, TIME_UTC);
  timespec_get(&third, TIME_UTC);
  show(between(first, third).tv_nsec);
  show(between(second, third).tv_nsec);
}

SCENARIO(other_functions) {
  time_t begun;
  std::time(&begun);
  const clock_t ticks = std::clock();
  rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  work();
  getrusage(RUSAGE_SELF, &after);
  show(after.ru_utime.tv_usec - before.ru_utime.tv_usec);
  show(static_cast<float>(std::clock() - ticks) / CLOCKS_PER_SEC);
  show(std::difftime(std::time(nullptr), begun));
}

SCENARIO(conversions) {
  const long whole = now();
  const float single = now();
  const double rounded = std::floor(now());
  const unsigned long positive = microseconds();
  work();
  show(static_cast<double>(static_cast<unsigned long>(microseconds())) - static_cast<double>(positive));
  show(std::floor(now()) - rounded);
  show(static_cast<float>(now()) - single);
  show(static_cast<int>(now()) - static_cast<int>(whole));
}

SCENARIO(negated_start) {
  double taken = -now();
  work();
  taken += now();
  show(taken);
}

SCENARIO(running_total) {
  double total = 0;
  for (int round = 0; round < hidden(3); ++round) {
    total -= now();
    work();
    total += now();
  }
  show(total);
}

SCENARIO(integer_total) {
  long total = 0;
  for (int round = 0; round < hidden(3); ++round) {
    timeval start, stop;
    gettimeofday(&start, nullptr);
    work();
    gettimeofday(&stop, nullptr);
    total += (stop.tv_sec - start.tv_sec) * 1'000'000 + stop.tv_usec - start.tv_usec;
  }
  show(total);
}

SCENARIO(best_of) {
  double best = 1e9;
  for (int round = 0; round < hidden(3); ++round) {
    const double start = now();
    work();
    const double taken = now() - start;
    if (taken < best) best = taken;
  }
  show(best);
}

SCENARIO(different_clocks) {
  const double wall = now();
  show(microseconds() / 1e6 - wall);
}

SCENARIO(seeds) {
  std::srand(std::time(nullptr));
  const double start = now();
  srand48(microseconds() ^ hidden(7));
  show(now() - start);
  std::mt19937 generator(std::time(nullptr));
  show(generator());
}

SCENARIO(timeouts) {
  const auto start = Clock::now();
  while (Clock::now() - start < std::chrono::seconds(-hidden(1))) work();
  const double begun = now();
  for (int round = 0; round < hidden(2) && now() - begun < 1e6; ++round) work();
  const long deadline = microseconds() + 1'000'000'000;
  show(deadline - microseconds());
}

APART double since_first_call() {
  static const auto origin = Clock::now();
  return Seconds(Clock::now() - origin).count();
}

SCENARIO(own_origin) {
  for (int round = 0; round < hidden(2); ++round) {
    const double start = since_first_call();
    work();
    show(since_first_call() - start);
  }
}

SCENARIO(splits) {
  const double start = now();
  double before = 0;
  for (int round = 0; round < hidden(2); ++round) {
    const double so_far = now() - start;
    std::printf("%g %g\n", so_far, so_far - before);
    before = so_far;
  }
}
