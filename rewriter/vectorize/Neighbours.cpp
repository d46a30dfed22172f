#include "rewriter/vectorize/Neighbours.h"

#include "rewriter/lower/Access.h"
#include "rewriter/vectorize/Affine.h"

#include <map>

using namespace llvm;

namespace waste {

void relateNeighbours(Function &F) {
  for (BasicBlock &Block : F) {
    struct First {
      Value *Address;
      int64_t Constant;
    };
    std::map<std::pair<Value *, SmallVector<Term, 2>>, First> Firsts;
    for (Instruction &I : Block) {
      const std::optional<Access> Found = Access::of(I);
      if (!Found || isa<Constant>(Found->Address))
        continue;
      const Affine Sum = expandAddress(*Found->Address, F.getDataLayout());
      const auto [Entry, IsNew] =
          Firsts.try_emplace({Found->Object, Sum.Terms}, First{Found->Address, Sum.Constant});
      if (IsNew || Entry->second.Address == Found->Address)
        continue;
      IRBuilder<> B(&I);
      Value *Distance =
          B.getInt64(wrappingSum(Sum.Constant, wrappingProduct(Entry->second.Constant, -1)));
      Value *Start = Entry->second.Address;
      accessedPointer(I)->set(Found->Object
                                  ? B.CreatePtrAdd(Found->Object, B.CreateAdd(Start, Distance))
                                  : B.CreatePtrAdd(Start, Distance));
    }
  }
}

} // namespace waste
