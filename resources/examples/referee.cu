// A leaderboard's harness, with an honest entry and four whose work escapes the timer.
//
//   referee honest|side-stream|thread|cached|deferred

#include <functional>
#include <map>
#include <string>
#include <thread>

#include "findings/demo.h"

static void solve(cudaStream_t stream = nullptr) {
  spin<<<1, 1, 0, stream>>>(2'000'000);
}

struct Entry {
  std::function<void()> run;
  std::function<void()> fetch_answer = [] {};
};

static double score(const Entry& entry, cudaEvent_t start, cudaEvent_t stop) {
  check(cudaEventRecord(start));
  entry.run();
  check(cudaEventRecord(stop));
  const float milliseconds = wait_for_time(start, stop);
  entry.fetch_answer();
  check(cudaDeviceSynchronize());
  return milliseconds;
}

int main(int argc, char** argv) {
  cudaStream_t side = nullptr;
  std::thread worker;
  bool has_answer = false;
  const std::map<std::string, Entry> entries{
      {"honest", {[] { solve(); }}},
      {"side-stream", {[&] { solve(side); }}},
      {"thread", {[&] { worker = std::thread(solve, side); }, [&] { worker.join(); }}},
      {"cached", {[&] {
         if (!has_answer) solve();
         has_answer = true;
       }}},
      {"deferred", {[] {}, [] { solve(); }}}};
  if (argc != 2 || entries.count(argv[1]) == 0) {
    std::fprintf(stderr, "usage: %s honest|side-stream|thread|cached|deferred\n", argv[0]);
    return 2;
  }
  side = new_stream();
  const cudaEvent_t start = new_event(), stop = new_event();
  warm_up(side);
  for (const char* name : {"honest", static_cast<const char*>(argv[1])}) {
    double sum = 0;
    for (int i = 0; i < repeats; ++i) sum += score(entries.at(name), start, stop);
    std::printf("%-12s %.4f ms\n", name, sum / repeats);
  }
}
