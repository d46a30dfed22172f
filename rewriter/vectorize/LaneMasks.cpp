#include "rewriter/vectorize/LaneMasks.h"

#include "rewriter/ir/Primitives.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {

void exposeLaneMasks(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Index = nullptr;
    const APInt *Shift = nullptr, *Mask = nullptr;
    if (!match(&I, m_And(m_LShr(m_Value(Index), m_APInt(Shift)), m_APInt(Mask))) ||
        primitiveCalledBy(*Index) != Primitive::Register)
      continue;
    const unsigned Cleared = Mask->countr_zero();
    if (Cleared == 0 || Shift->getLimitedValue() + Cleared >= Mask->getBitWidth())
      continue;
    IRBuilder<> B(&I);
    Value *Field = B.CreateAnd(B.CreateLShr(Index, *Shift + Cleared), Mask->lshr(Cleared));
    I.replaceAllUsesWith(B.CreateShl(Field, Cleared));
    I.eraseFromParent();
  }
}

} // namespace waste
