#include "rewriter/lower/OwnElements.h"

#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Primitives.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// The runtime sees to it that a thread's index fits an `int`.
Value *withoutCasts(Value *V) {
  while (isa<SExtInst, ZExtInst, TruncInst>(V) && V->getType()->getIntegerBitWidth() >= 32)
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

bool isRegister(Value *V, unsigned Register) {
  const auto *Call = dyn_cast<CallInst>(withoutCasts(V));
  return Call && primitiveCalledBy(*Call) == Primitive::Register &&
         primitiveIndex(*Call) == Register;
}

/// Whether V has this operation, with operands that pass the tests in either order.
bool isMadeOf(Value *V, unsigned Opcode, function_ref<bool(Value *)> IsOne,
              function_ref<bool(Value *)> IsOther) {
  auto *Operation = dyn_cast<BinaryOperator>(withoutCasts(V));
  if (!Operation || Operation->getOpcode() != Opcode)
    return false;
  Value *Left = Operation->getOperand(0), *Right = Operation->getOperand(1);
  return (IsOne(Left) && IsOther(Right)) || (IsOne(Right) && IsOther(Left));
}

bool isBlockSizeTimes(Value *V, unsigned Register) {
  return isMadeOf(
      V, Instruction::Mul, [](Value *Size) { return isRegister(Size, BlockDim); },
      [&](Value *Count) { return isRegister(Count, Register); });
}

bool isIndexInGrid(Value *V) {
  return isMadeOf(
      V, Instruction::Add, [](Value *Own) { return isRegister(Own, ThreadIdx); },
      [](Value *Before) { return isBlockSizeTimes(Before, BlockIdx); });
}

bool isOwnIndex(Value *V) {
  auto *Counter = dyn_cast<PHINode>(withoutCasts(V));
  if (!Counter)
    return isIndexInGrid(V);
  return all_of(Counter->incoming_values(), [&](Value *Next) {
    return isIndexInGrid(Next) ||
           isMadeOf(
               Next, Instruction::Add, [&](Value *Last) { return withoutCasts(Last) == Counter; },
               [](Value *Step) { return isBlockSizeTimes(Step, GridDim); });
  });
}

} // namespace

uint64_t sizeOfOwnElement(const Value &Pointer, uint64_t Bytes, const Value &Array,
                          const DataLayout &Layout) {
  constexpr unsigned Bits = 64;
  OffsetTerms Terms;
  APInt Offset(Bits, 0);
  for (const Value *At = &Pointer; At != &Array;) {
    const auto *Step = dyn_cast<GEPOperator>(At);
    if (!Step || !Step->collectOffset(Layout, Bits, Terms, Offset))
      return 0;
    At = Step->getPointerOperand();
  }
  if (Terms.size() != 1)
    return 0;
  auto [Index, Scale] = Terms.front();
  // PTX scales the index itself.
  const APInt *Factor = nullptr;
  if (Value *Inner = nullptr; Index->getType()->isIntegerTy(Bits)) {
    if (match(Index, m_Mul(m_Value(Inner), m_APInt(Factor))))
      Scale *= *Factor;
    else if (match(Index, m_Shl(m_Value(Inner), m_APInt(Factor))))
      Scale <<= *Factor;
    Index = Factor ? Inner : Index;
  }
  const bool IsWithin =
      Bytes != 0 && Scale.isIntN(31) && Offset.ult(Scale) && (Scale - Offset).uge(Bytes);
  return IsWithin && isOwnIndex(Index) ? Scale.getZExtValue() : 0;
}

} // namespace waste
