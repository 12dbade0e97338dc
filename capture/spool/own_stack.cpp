#include "capture/spool/own_stack.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

extern "C" void truelap_call_on_stack(void* argument, void (*work)(void*), void* top);
#ifdef __x86_64__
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
#elif defined(__aarch64__)
asm(R"(
  .pushsection .text
  .p2align 2
  .hidden truelap_call_on_stack
  .globl truelap_call_on_stack
  .type truelap_call_on_stack, %function
truelap_call_on_stack:
  .cfi_startproc
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size truelap_call_on_stack, . - truelap_call_on_stack
  .popsection
)");
#else
#error "The recorder is for x86-64 and AArch64"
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
