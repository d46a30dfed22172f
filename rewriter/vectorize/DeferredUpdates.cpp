#include "rewriter/vectorize/DeferredUpdates.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral DeferredMark = "waste.deferred";

/// Floating-point sums are missing, since joining their terms would change the result.
std::optional<abi::Update> joinableFormOf(const AtomicRMWInst &Update) {
  constexpr std::pair<AtomicRMWInst::BinOp, abi::Update> Forms[] = {
      {AtomicRMWInst::Add, abi::Update::Add},
      {AtomicRMWInst::Sub, abi::Update::Add},
      {AtomicRMWInst::And, abi::Update::And},
      {AtomicRMWInst::Or, abi::Update::Or},
      {AtomicRMWInst::Xor, abi::Update::Xor},
      {AtomicRMWInst::Min, abi::Update::Min},
      {AtomicRMWInst::Max, abi::Update::Max},
      {AtomicRMWInst::UMin, abi::Update::UnsignedMin},
      {AtomicRMWInst::UMax, abi::Update::UnsignedMax}};
  for (auto [Operation, Form] : Forms)
    if (Operation == Update.getOperation())
      return Form;
  return std::nullopt;
}

bool mayBeLate(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && Update->use_empty() && !Update->isVolatile() && joinableFormOf(*Update) &&
         Update->getOrdering() == AtomicOrdering::Monotonic &&
         (I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64));
}

/// Whether I may order the updates before it with another block's accesses, or reach global memory
/// other than through a window.
bool mayPublish(const Instruction &I) {
  if (const std::optional<Primitive> Kind = primitiveCalledBy(I))
    return Kind == Primitive::Async || Kind == Primitive::Event || Kind == Primitive::Follow ||
           (isMeeting(*Kind) &&
            meetingCalledBy(cast<CallInst>(I)).Kind > abi::Meeting::NamedArrive);
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return !isa<IntrinsicInst>(Call) && Call->mayReadOrWriteMemory() &&
           (!Call->getCalledFunction() || Call->getCalledFunction()->isDeclaration());
  return isa<FenceInst>(I);
}

} // namespace

void deferUpdates(KernelCopy &Kernel) {
  SmallVector<Instruction *> Updates;
  for (Function *F : Kernel.functions())
    for (Instruction &I : instructions(F)) {
      if (mayPublish(I))
        return;
      const std::optional<Access> Found = Access::of(I);
      if (!Found || Found->Object || !(I.isAtomic() || I.isVolatile()))
        continue;
      // The runtime knows an update by its address, so two sizes could overlap unseen.
      if (F != &Kernel.body() || !mayBeLate(I) ||
          (!Updates.empty() && Updates.front()->getType() != I.getType()))
        return;
      Updates.push_back(&I);
    }
  for (Instruction *Update : Updates)
    Update->setMetadata(DeferredMark, MDNode::get(Update->getContext(), {}));
}

bool isDeferredUpdate(const Instruction &I) { return I.hasMetadata(DeferredMark); }

Value *emitDeferredUpdate(IRBuilderBase &B, const AtomicRMWInst &Update, Value *Real,
                          Value *Operand) {
  if (Update.getOperation() == AtomicRMWInst::Sub)
    Operand = B.CreateNeg(Operand);
  return WASTE_CALL(B, __wasteDeferUpdate, Real, B.CreateSExt(Operand, B.getInt64Ty()),
                    B.getInt32(static_cast<uint32_t>(*joinableFormOf(Update))),
                    B.getInt32(Update.getType()->getIntegerBitWidth() / 8));
}

} // namespace waste
