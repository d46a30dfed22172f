// The cost model, which decides wherever more code could buy more speed: unrolling, second
// versions, copies for each warp, and shared memory in registers.
//
// A choice is a *trade*: the time that some code takes before and after it, and the size of what it
// adds. It is made if the speed-up repays that size, at one rate for all. Times are in operations
// on a warp's worth of words, and sizes in instructions of arithmetic.
#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace waste::cost {

/// What a warp spends on each kind of work.
enum Time : uint8_t {
  Arithmetic = 1,
  ScalarAccess = 1,
  RowAccess = 2,   ///< For each row, if its lanes lie side by side.
  LocalAccess = 2, ///< To an array that is interleaved by lane.
  Check = 3,       ///< Of a row's bounds.
  Guard = 4,       ///< A branch that lanes may disagree on.
  Turn = 6,        ///< Of a loop over warps.
  Miss = 16,       ///< For each cache line of a stream through memory.
  Stall = 24,      ///< Of a load that the CPU cannot serve from the stores before it.
  Gather = 32,
  LoneProduct = 128, ///< What a product of matrices loses if it is not joined with its neighbours.
};

/// The most that a thread's accesses are joined to, and the largest array that may gain by being
/// taken apart. More have more vectors than a CPU has registers.
constexpr int64_t MaxRunBytes = 64;
constexpr uint64_t MaxTileBytes = 512;

/// How often code is taken to run, within so many loops of unknown counts.
uint64_t runsAtDepth(unsigned LoopDepth);

/// Of one of a thread's instructions. An access comes with a check and a slow path.
uint64_t sizeOf(const llvm::Instruction &I);

/// False if no gain could repay this size.
bool mayPay(uint64_t Size);

struct Trade {
  uint64_t Before = 0, After = 0;
  uint64_t Size = 0;

  /// The programmer may have asked for it, which is worth some size by itself.
  bool pays(bool IsAsked = false) const;

  Trade &operator+=(const Trade &Other) {
    return *this = {Before + Other.Before, After + Other.After, Size + Other.Size};
  }
};

} // namespace waste::cost
