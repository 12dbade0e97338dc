// Places where a start waits for its stop.
#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "common.h"

class Timer {
 public:
  APART void start() { start_ = Clock::now(); }
  APART void stop() { stop_ = Clock::now(); }
  APART double elapsed() const { return Seconds(stop_ - start_).count(); }
  APART double lap() {
    const auto previous = start_;
    start_ = Clock::now();
    return Seconds(start_ - previous).count();
  }

 private:
  Clock::time_point start_, stop_;
};

SCENARIO(nested_objects) {
  Timer outer, inner;
  outer.start();
  for (int round = 0; round < hidden(2); ++round) {
    inner.start();
    inner.stop();
    show(inner.elapsed());
  }
  outer.stop();
  show(outer.elapsed());
}

SCENARIO(interleaved_on_heap) {
  const auto first = std::make_unique<Timer>(), second = std::make_unique<Timer>();
  first->start();
  second->start();
  first->stop();
  second->stop();
  show(second->elapsed());
  show(first->elapsed());
}

SCENARIO(laps) {
  Timer timer;
  timer.start();
  for (int round = 0; round < hidden(3); ++round) show(timer.lap());
}

struct Scope {
  APART Scope() : start(now()) {}
  APART ~Scope() { show(now() - start); }
  double start;
};

SCENARIO(scopes) {
  const Scope outer;
  for (int round = 0; round < hidden(2); ++round) {
    const Scope inner;
    work();
  }
}

struct Watch {
  virtual ~Watch() = default;
  virtual void start() = 0;
  virtual void stop() = 0;
  virtual float total() = 0;
};

struct WallWatch : Watch {
  void start() override { gettimeofday(&begun, nullptr); }
  void stop() override {
    timeval ended;
    gettimeofday(&ended, nullptr);
    sum += 1000.0 * (ended.tv_sec - begun.tv_sec) + 0.001 * (ended.tv_usec - begun.tv_usec);
  }
  float total() override { return sum; }
  timeval begun{};
  float sum = 0;
};

APART void create(Watch** watch) {
  *watch = hidden(1) ? new WallWatch : nullptr;
}
APART void start(Watch** watch) {
  if (*watch) (*watch)->start();
}
APART void stop(Watch** watch) {
  if (*watch) (*watch)->stop();
}

Watch* global_watch = nullptr;

SCENARIO(virtual_calls) {
  Watch* watch = nullptr;
  create(&watch);
  create(&global_watch);
  start(&global_watch);
  for (int round = 0; round < hidden(2); ++round) {
    start(&watch);
    work();
    stop(&watch);
  }
  stop(&global_watch);
  show(watch->total() + global_watch->total());
}

double starts[8], totals[8];
APART void start_section(int section) {
  starts[section] = now();
}
APART void stop_section(int section) {
  totals[section] += now() - starts[section];
}

SCENARIO(numbered_sections) {
  start_section(1);
  start_section(2);
  stop_section(1);
  start_section(1);
  stop_section(2);
  stop_section(1);
}

Clock::time_point shared_start;

SCENARIO(other_thread) {
  for (int round = 0; round < hidden(2); ++round) {
    shared_start = Clock::now();
    std::thread([] { show(Seconds(Clock::now() - shared_start).count()); }).join();
  }
}

SCENARIO(restarted_by_other_thread) {
  shared_start = Clock::now();
  std::thread([] { shared_start = Clock::now(); }).join();
  show(Seconds(Clock::now() - shared_start).count());
}

SCENARIO(array_of_marks) {
  long marks[5];
  for (int mark = 0; mark < hidden(5); ++mark) marks[mark] = microseconds();
  for (int mark = 1; mark < 5; ++mark) show(marks[mark] - marks[mark - 1]);
}

SCENARIO(vector_of_marks) {
  std::vector<Clock::time_point> marks;
  for (int mark = 0; mark < hidden(4); ++mark) marks.push_back(Clock::now());
  for (std::size_t mark = 1; mark < marks.size(); ++mark)
    show(Seconds(marks[mark] - marks[mark - 1]).count());
}

double begins[40], ends[40];

SCENARIO(two_arrays) {
  for (int round = 0; round < hidden(40); ++round) {
    begins[round] = now();
    work();
    ends[round] = now();
  }
  for (int round = 0; round < 40; ++round) ends[round] -= begins[round];
  show(ends[hidden(0)]);
}

double table[2][200];

SCENARIO(table_of_times) {
  for (int round = 0; round < hidden(200); ++round) {
    table[1][round] = now();
    work();
    table[1][round] = now() - table[1][round];
  }
}

template <class Body>
APART std::vector<double> measure(Body body) {
  std::vector<double> times;
  for (int round = 0; round < hidden(2); ++round) {
    const auto start = Clock::now();
    body();
    times.push_back(Seconds(Clock::now() - start).count());
  }
  return times;
}

SCENARIO(lambdas) {
  double start = 0;
  const auto restart = [&] { start = now(); };
  restart();
  show(measure([] { work(); })[0]);
  show(now() - start);
}

Clock::time_point shared_stop;

SCENARIO(stopped_by_other_thread) {
  for (int round = 0; round < hidden(2); ++round) {
    const auto start = Clock::now();
    std::thread([] { shared_stop = Clock::now(); }).join();
    show(Seconds(shared_stop - start).count());
  }
}
