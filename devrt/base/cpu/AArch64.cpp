#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/cpu/GpuFloatState.h"

#include <cstring>

namespace waste::cpu {
namespace {

bool matches(uint32_t Instruction, uint32_t Mask, uint32_t Bits) {
  return (Instruction & Mask) == Bits;
}

/// An exclusive access or a compare-and-swap, alone or in a pair, or an atomic operation.
bool isAtomicUpdate(uint32_t Code) {
  const bool IsOrderedOnly = matches(Code, 0x3fa00000, 0x08800000);
  const bool IsAcquiringLoad = matches(Code, 0x3f20fc00, 0x3820c000);
  return (matches(Code, 0x3f000000, 0x08000000) && !IsOrderedOnly) ||
         (matches(Code, 0x3f200c00, 0x38200000) && !IsAcquiringLoad);
}

/// Read from the instruction, since not every system hands the fault's syndrome to a handler.
bool isWrite(uint32_t Code) {
  const bool IsLoadOrStore = matches(Code, 0x0a000000, 0x08000000);
  if (!IsLoadOrStore || isAtomicUpdate(Code))
    return true; // `dc zva` clears memory too.
  constexpr uint32_t Load = 1 << 22, SignedLoad = 1 << 23;
  const bool MovesOneInteger = matches(Code, 0x3c000000, 0x38000000);
  return (Code & (MovesOneInteger ? Load | SignedLoad : Load)) == 0;
}

/// Finds its LazyJump in x17.
[[gnu::naked]] void findTargetAndJump() {
  asm("stp x0, x1, [sp, #-96]!\n"
      "stp x2, x3, [sp, #16]; stp x4, x5, [sp, #32]; stp x6, x7, [sp, #48]\n"
      "stp x8, x30, [sp, #64]; str d0, [sp, #80]\n"
      "mov x0, x17; ldr x16, [x17, #8]; blr x16; mov x16, x0\n"
      "ldr d0, [sp, #80]; ldp x8, x30, [sp, #64]\n"
      "ldp x6, x7, [sp, #48]; ldp x4, x5, [sp, #32]; ldp x2, x3, [sp, #16]\n"
      "ldp x0, x1, [sp], #96\n"
      "br x16");
}

void setFloatControls(uint64_t Controls) { asm volatile("msr fpcr, %0" : : "r"(Controls)); }

} // namespace

// Writing the controls stalls the pipeline, and they are nearly always the default, which is 0.
GpuFloatState::GpuFloatState() : Controls(0), Flags(0) {
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(Controls), "=r"(Flags));
  if (Controls != 0)
    setFloatControls(0);
}

GpuFloatState::~GpuFloatState() {
  if (Controls != 0)
    setFloatControls(Controls);
  asm volatile("msr fpsr, %0" : : "r"(Flags));
}

bool teamsInheritFloatState() { return false; }

abi::CpuLevel hostLevel() { return abi::NeonLevel; }

void prepareWarp(abi::Warp &Fiber, char *Top, void (*Start)(abi::Warp *)) {
  Fiber.StackPointer = Top;
  Fiber.ResumeAt = reinterpret_cast<void *>(Start);
}

FaultingAccess faultingAccess(const ucontext_t &Context) {
  const uint32_t Code = *reinterpret_cast<const uint32_t *>(Context.uc_mcontext.pc);
  return {Context.uc_mcontext.pc, isWrite(Code), isAtomicUpdate(Code)};
}

// Only a debugger can step a thread.
bool startStepping(ucontext_t &) { return false; }
void stopStepping(ucontext_t &) {}

void writeJump(char *Function, LazyJump &Jump) {
  Jump.Target = reinterpret_cast<void *>(&findTargetAndJump);
  struct [[gnu::packed]] {
    uint32_t LoadAddressToX17, LoadTargetToX16, JumpToX16;
    LazyJump *Address;
  } Code{0x58000071, 0xf9400230, 0xd61f0200, &Jump};
  static_assert(sizeof Code == JumpSize);
  std::memcpy(Function, &Code, sizeof Code);
  __builtin___clear_cache(Function, Function + sizeof Code);
}

} // namespace waste::cpu
