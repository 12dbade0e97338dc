// Code in which only the recorded order tells which reads meet.
#pragma once

#include <csignal>

#include "common.h"

SCENARIO(initialisers) {
  auto start = Clock::now(), stop = Clock::now();
  for (int step = 0; step < 200; ++step) {
    if (step == hidden(100)) start = Clock::now();
    work();
  }
  stop = Clock::now();
  show(Seconds(stop - start).count());
}

SCENARIO(path_not_taken) {
  double start = now();
  if (hidden(0)) start = now();
  work();
  show(now() - start);
}

SCENARIO(last_stop_only) {
  const double start = now();
  double stop = 0;
  for (int round = 0; round < hidden(3); ++round) stop = now();
  show(stop - start);
}

SCENARIO(since_start) {
  const double start = now();
  for (int round = 0; round < hidden(3); ++round) show(now() - start);
}

SCENARIO(chained) {
  long previous = microseconds();
  for (int round = 0; round < hidden(3); ++round) {
    const long current = microseconds();
    show(current - previous);
    previous = current;
  }
}

SCENARIO(either_start) {
  const double first = now(), second = now();
  double start = first;
  if (hidden(1)) {
    work();
    start = second;
  }
  show(now() - start);
}

SCENARIO(either_start_after_stop) {
  const double first = now(), second = now(), stop = now();
  double start = first;
  if (__builtin_expect(hidden(1), 0)) {
    work();
    start = second;
  }
  show(stop - start);
}

APART void timed_recursion(int depth) {
  const long start = microseconds();
  if (depth > 0) timed_recursion(depth - 1);
  show(microseconds() - start);
}

SCENARIO(recursion) {
  timed_recursion(hidden(2));
}

SCENARIO(cases) {
  for (int round = 0; round < hidden(2); ++round) {
    const double start = now();
    switch (hidden(round + 3)) {
      case 0: std::puts("none"); break;
      case 1: work(); break;
      case 2: hidden(2); break;
      case 3: show(now() - start); break;
      case 4: show(2 * (now() - start)); break;
      case 5: std::putchar('5'); break;
    }
  }
}

volatile double last_beat;

SCENARIO(signal_handler) {
  std::signal(SIGALRM, [](int) { last_beat = now(); });
  const double start = now();
  std::raise(SIGALRM);
  show(now() - start);
}

SCENARIO(long_loop) {
  double total = 0;
  for (int round = 0; round < hidden(300); ++round) {
    const auto start = Clock::now();
    work();
    total += Seconds(Clock::now() - start).count();
  }
  show(total);
}
