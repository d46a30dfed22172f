#include "rewriter/lower/Costs.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace waste::cost {
namespace {

/// The size that twice the speed is worth, that which a request is, and the most for any gain.
constexpr uint64_t ForDoubleSpeed = 10'000, ForRequest = 1'500, Largest = 40'000;
/// The times are rough, so a gain that repays less than this may be none.
constexpr uint64_t Smallest = 800;

} // namespace

uint64_t runsAtDepth(unsigned LoopDepth) {
  constexpr unsigned TurnsLog2 = 3, MaxDepth = 4;
  return uint64_t{1} << TurnsLog2 * std::min(LoopDepth, MaxDepth);
}

uint64_t sizeOf(const Instruction &I) {
  constexpr uint64_t SizeOfAccess = 32;
  if (isa<PHINode, GetElementPtrInst>(I) || I.isTerminator() || I.isLifetimeStartOrEnd())
    return 0;
  return I.mayReadOrWriteMemory() ? SizeOfAccess : 1;
}

bool mayPay(uint64_t Size) { return Size <= Largest; }

bool Trade::pays(bool IsAsked) const {
  const uint64_t Saved = Before - std::min(Before, After);
  const uint64_t Earned = SaturatingMultiply(ForDoubleSpeed, Saved) / std::max<uint64_t>(After, 1);
  return mayPay(Size) &&
         (IsAsked ? Size <= Earned + ForRequest : std::max(Size, Smallest) <= Earned);
}

} // namespace waste::cost
