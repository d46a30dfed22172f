// All that the runtime does differently on each kind of processor. A port adds a header and a
// source beside this one, and a Target in rewriter/target.
#pragma once

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/abi/KernelABI.h"

#include <cstddef>
#include <ucontext.h>

// Each of these defines:
//
// - WASTE_VECTORIZED, which goes before a function that loops over lanes, to compile it for each
//   kind of vector unit.
// - WASTE_FOR_LANE_LEVEL, which does that for LaneLevel alone, and serves templates.
// - switchWarps(From, To), which saves no registers: the compiler keeps what it needs on the stack.
//   Compiled kernels hold the same sequence. To is the first argument of the fiber that resumes.
// - JumpSize, the bytes that writeJump overwrites.
#if defined(__x86_64__)
#include "devrt/base/cpu/X86_64.h"
#elif defined(__aarch64__)
#include "devrt/base/cpu/AArch64.h"
#else
#error "wastecc runs on x86-64 and AArch64"
#endif

namespace waste::cpu {

constexpr size_t PageSize = 4096;

abi::CpuLevel hostLevel();

/// Makes the next switch to Fiber call Start, from nowhere, on the stack that ends at Top.
void prepareWarp(abi::Warp &Fiber, char *Top, void (*Start)(abi::Warp *));

struct FaultingAccess {
  uint64_t Instruction;
  bool IsWrite, IsAtomicUpdate;
};

/// Context is that of a SIGSEGV handler, for an access to data.
FaultingAccess faultingAccess(const ucontext_t &Context);

/// Asks for a SIGTRAP after each instruction once the handler returns. False if there is no way.
bool startStepping(ucontext_t &Context);
void stopStepping(ucontext_t &Context);

/// A jump whose target is found when it is first taken. The function that is jumped to may have at
/// most one floating-point parameter.
struct LazyJump {
  void *Target;
  void *(*FindTarget)(LazyJump *Self); ///< It also sets Target.
};

/// Function must be writable, and Jump must last.
void writeJump(char *Function, LazyJump &Jump);

} // namespace waste::cpu
