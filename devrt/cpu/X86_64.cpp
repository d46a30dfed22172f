#include "devrt/cpu/Cpu.h"

#include <cstring>

namespace waste::cpu {
namespace {

constexpr greg_t TrapFlag = 0x100, PageFaultWriteBit = 2;

/// Whether an instruction has a lock prefix, or is an exchange, which needs none.
bool isAtomicUpdate(const uint8_t *Code) {
  constexpr uint8_t Lock = 0xf0, OperandSize = 0x66, Rex = 0x40, Exchange = 0x86;
  while (*Code == OperandSize || (*Code & 0xf0) == Rex)
    ++Code;
  return *Code == Lock || (*Code & 0xfe) == Exchange;
}

/// Finds its LazyJump in r11.
[[gnu::naked]] void findTargetAndJump() {
  asm("push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9\n"
      "movq %xmm0, %rax; push %rax\n"
      "mov %r11, %rdi; call *8(%r11)\n"
      "pop %r11; movq %r11, %xmm0\n"
      "pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi\n"
      "jmp *%rax");
}

} // namespace

abi::CpuLevel hostLevel() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
    return abi::Sse2Level;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return abi::Sse4Level;
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq"))
    return abi::Avx2Level;
  return abi::Avx512Level;
}

void prepareWarp(abi::Warp &Fiber, char *Top, void (*Start)(abi::Warp *)) {
  auto *ReturnAddress = reinterpret_cast<void **>(Top) - 1;
  *ReturnAddress = nullptr;
  Fiber.StackPointer = static_cast<void *>(ReturnAddress);
  Fiber.ResumeAt = reinterpret_cast<void *>(Start);
}

FaultingAccess faultingAccess(const ucontext_t &Context) {
  const greg_t *Registers = Context.uc_mcontext.gregs;
  return {static_cast<uint64_t>(Registers[REG_RIP]), (Registers[REG_ERR] & PageFaultWriteBit) != 0,
          isAtomicUpdate(reinterpret_cast<const uint8_t *>(Registers[REG_RIP]))};
}

bool startStepping(ucontext_t &Context) {
  Context.uc_mcontext.gregs[REG_EFL] |= TrapFlag;
  return true;
}

void stopStepping(ucontext_t &Context) { Context.uc_mcontext.gregs[REG_EFL] &= ~TrapFlag; }

void writeJump(char *Function, LazyJump &Jump) {
  Jump.Target = reinterpret_cast<void *>(&findTargetAndJump);
  struct [[gnu::packed]] {
    unsigned char MoveToR11[2];
    LazyJump *Address;
    unsigned char JumpThroughR11[3];
  } Code{{0x49, 0xbb}, &Jump, {0x41, 0xff, 0x23}};
  static_assert(sizeof Code == JumpSize);
  std::memcpy(Function, &Code, sizeof Code);
}

} // namespace waste::cpu
