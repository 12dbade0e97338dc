// Stands in for the recorder: writes each clock read, with its stack, as a line on standard error.
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>

namespace {

/// `function` is a `records::ClockFunction`.
[[gnu::always_inline]] inline long logged(const char* name, int function, int clock, long first,
                                          long second) {
  void* stack[48];
  const int depth = backtrace(stack, 48);
  flockfile(stderr);
  std::fprintf(stderr, "%d %d %ld", function, clock, syscall(SYS_gettid));
  for (int frame = 1; frame < depth; ++frame) {
    Dl_info symbol;
    link_map* module = nullptr;
    if (!dladdr1(stack[frame], &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP)) break;
    std::fprintf(stderr, " \"%s\" %lu", module->l_name,
                 reinterpret_cast<ElfW(Addr)>(stack[frame]) - module->l_addr);
  }
  std::fputc('\n', stderr);
  funlockfile(stderr);
  return reinterpret_cast<long (*)(long, long)>(dlsym(RTLD_NEXT, name))(first, second);
}

}  // namespace

#define HOOK(name, function, clock)                         \
  long hook_##name(long first, long second) __asm__(#name); \
  long hook_##name(long first, long second) {               \
    return logged(#name, function, clock, first, second);   \
  }

HOOK(clock_gettime, 0, static_cast<int>(first))
HOOK(gettimeofday, 1, 0)
HOOK(clock, 2, 2)
HOOK(time, 3, 0)
HOOK(timespec_get, 4, 0)
HOOK(getrusage, 5, 2)

// The compiler cannot see through these, as it cannot through a CUDA call.
extern "C" void work() {}
extern "C" int hidden(int number) {
  return number;
}
