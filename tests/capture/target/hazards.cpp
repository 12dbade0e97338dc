#include "tests/capture/target/hazards.h"

#include <link.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

namespace truelap::target {
namespace {

void read_clock() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
}

}  // namespace

void fork_beside_the_loader(int forks) {
  std::atomic<bool> is_done = false;
  const std::jthread walker([&is_done] {
    while (!is_done) dl_iterate_phdr([](dl_phdr_info*, std::size_t, void*) { return 0; }, nullptr);
  });
  int hung = 0;
  for (int child = 0; child < forks && hung == 0; ++child) {
    if (fork() == 0) {
      alarm(10);
      read_clock();
      _exit(0);
    }
    int status = 0;
    wait(&status);
    hung += status != 0;
  }
  is_done = true;
  std::printf("%d hung\n", hung);
}

void read_on_a_small_stack(int bytes) {
  constexpr std::size_t guard = 64 * 1024;
  auto* memory = static_cast<char*>(
      mmap(nullptr, 2 * guard, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(memory, guard, PROT_NONE);
  ucontext_t fibre, caller;
  getcontext(&fibre);
  fibre.uc_stack = {.ss_sp = memory + guard, .ss_size = static_cast<std::size_t>(bytes)};
  fibre.uc_link = &caller;

  makecontext(
      &fibre, [] { read_clock(); }, 0);
  swapcontext(&caller, &fibre);
}

}  // namespace truelap::target
