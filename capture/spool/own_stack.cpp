#include "capture/spool/own_stack.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

#ifdef __x86_64__
extern "C" void truelap_call_on_stack(void* argument, void (*work)(void*), void* top);
asm(R"(
  .pushsection .text
  .hidden truelap_call_on_stack
  .globl truelap_call_on_stack
  .type truelap_call_on_stack, @function
truelap_call_on_stack:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdx, %rsp
  call *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size truelap_call_on_stack, . - truelap_call_on_stack
  .popsection
)");
#else
static void truelap_call_on_stack(void* argument, void (*work)(void*), void* /*top*/) {
  work(argument);
}
#endif

namespace truelap::spool {

void OwnStack::run(void (*work)(void*), void* argument) {
  if (is_in_use_) return work(argument);
  // A runtime's handler may look at the stack pointer, to scan for roots or to tell an overflow. The kernel's
  // set is a sixteenth of the C library's.
  std::uint64_t all = UINT64_MAX, before = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  is_in_use_ = true;
  truelap_call_on_stack(argument, work, bytes_.end());
  is_in_use_ = false;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, nullptr, sizeof before);
}

}  // namespace truelap::spool
