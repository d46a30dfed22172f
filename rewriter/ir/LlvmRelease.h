// All that differs between the interfaces of the releases of LLVM that we build with. Clang's are
// in job/ClangRelease.h, and those of the option table in driver/OptionTable.cpp.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace waste {

#if LLVM_VERSION_MAJOR < 21

using ModuleTriple = std::string;
using MatchedPredicate = llvm::CmpInst::Predicate;
/// What collectOffset fills.
using OffsetTerms = llvm::MapVector<llvm::Value *, llvm::APInt>;

inline auto insertCountedLoop(llvm::Value *Count, llvm::Instruction &Before) {
  return SplitBlockAndInsertSimpleForLoop(Count, &Before);
}
inline bool argumentStaysScalar(llvm::Intrinsic::ID Id, unsigned Index) {
  return llvm::isVectorIntrinsicWithScalarOpAtArg(Id, Index);
}
template <class Unit> void copyDebugFormat(Unit &To, const Unit &From) {
  To.setIsNewDbgInfoFormat(From.IsNewDbgInfoFormat);
}

struct PassGate : llvm::OptPassGate {
  virtual bool beforePass() const = 0;
  bool shouldRunPass(llvm::StringRef, llvm::StringRef) final { return beforePass(); }
};

#else

using ModuleTriple = llvm::Triple;
using MatchedPredicate = llvm::CmpPredicate;
using OffsetTerms = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

inline auto insertCountedLoop(llvm::Value *Count, llvm::Instruction &Before) {
  return SplitBlockAndInsertSimpleForLoop(Count, Before.getIterator());
}
inline bool argumentStaysScalar(llvm::Intrinsic::ID Id, unsigned Index) {
  return llvm::isVectorIntrinsicWithScalarOpAtArg(Id, Index, /*TTI=*/nullptr);
}
template <class Unit> void copyDebugFormat(Unit &, const Unit &) {}

struct PassGate : llvm::OptPassGate {
  virtual bool beforePass() const = 0;
  bool shouldRunPass(llvm::StringRef, llvm::StringRef) const final { return beforePass(); }
};

#endif

inline std::string tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple()).str();
}

} // namespace waste
