#pragma once

#include <sys/resource.h>
#include <sys/time.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#define APART __attribute__((noinline))

extern "C" void work();
extern "C" int hidden(int number);

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline double now() {
  timeval time;
  gettimeofday(&time, nullptr);
  return time.tv_sec + time.tv_usec / 1e6;
}

APART inline long microseconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000 + time.tv_nsec / 1000;
}

inline void show(double number) {
  std::printf("%g\n", number);
}

struct Scenario {
  Scenario(const char* its_name, void (*its_body)()) : name(its_name), body(its_body), next(first) {
    first = this;
  }

  static inline const Scenario* first = nullptr;
  const char* name;
  void (*body)();
  const Scenario* next;
};

#define SCENARIO(name)                         \
  void name();                                 \
  const Scenario scenario_##name(#name, name); \
  void name()
