#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/cpu/GpuFloatState.h"

#include <cfenv>
#include <cstring>
#include <xmmintrin.h>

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

// Kernels use only SSE, but the C library reads the rounding mode from the x87 unit, and raises
// some exceptions there. Reading either unit's state is quick, and writing it is not.
constexpr uint32_t DefaultSseControls = 0x1f80, SseFlags = 0x3f;
constexpr uint16_t DefaultX87Controls = 0x37f, X87Flags = 0xff;

uint16_t x87Controls() {
  uint16_t Word = 0;
  asm volatile("fnstcw %0" : "=m"(Word));
  return Word;
}

uint16_t x87Flags() {
  uint16_t Word = 0;
  asm volatile("fnstsw %0" : "=m"(Word));
  return Word & X87Flags;
}

void setX87State(uint16_t Controls, uint16_t Flags) {
  if (x87Controls() == Controls && x87Flags() == Flags)
    return;
  std::fenv_t State;
  asm volatile("fnstenv %0" : "=m"(State));
  State.__control_word = Controls;
  State.__status_word = (State.__status_word & ~X87Flags) | Flags;
  asm volatile("fldenv %0" : : "m"(State));
}

} // namespace

// Flags holds the whole of SSE's one register, above the x87 unit's flags.
GpuFloatState::GpuFloatState()
    : Controls(x87Controls()), Flags(uint64_t{_mm_getcsr()} << 16 | x87Flags()) {
  if ((Flags >> 16 & ~SseFlags) != DefaultSseControls)
    _mm_setcsr(DefaultSseControls);
  if (Controls != DefaultX87Controls)
    setX87State(DefaultX87Controls, Flags & X87Flags);
}

GpuFloatState::~GpuFloatState() {
  setX87State(Controls, Flags & X87Flags);
  if (_mm_getcsr() != Flags >> 16)
    _mm_setcsr(Flags >> 16);
}

bool teamsInheritFloatState() { return true; }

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
