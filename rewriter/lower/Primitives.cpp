#include "rewriter/lower/Primitives.h"

#include "devrt/abi/KernelABI.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Prefix = "__waste_";
constexpr StringLiteral Names[] = {"barrier",     "barrier_count", "shuffle", "ballot",
                                   "active_mask", "yield",         "clock",   "register",
                                   "variable",    "shared",        "site",    "exit_thread"};

Type *resultType(IRBuilderBase &B, Primitive P) {
  switch (P) {
  case Primitive::Barrier:
  case Primitive::Yield:
  case Primitive::ExitThread:
    return B.getVoidTy();
  case Primitive::Variable:
  case Primitive::Shared:
  case Primitive::Site:
    return B.getPtrTy();
  case Primitive::Clock:
    return B.getInt64Ty();
  default:
    return B.getInt32Ty();
  }
}

} // namespace

std::optional<Primitive> primitiveOf(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  const auto *Found = find(Names, Name);
  if (Found == std::end(Names))
    return std::nullopt;
  return static_cast<Primitive>(Found - std::begin(Names));
}

std::optional<Primitive> primitiveCalledBy(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->getCalledFunction())
    return std::nullopt;
  return primitiveOf(*Call->getCalledFunction());
}

unsigned primitiveIndex(const Value &Call) {
  return cast<ConstantInt>(cast<CallInst>(Call).getArgOperand(0))->getZExtValue();
}

bool isBarrier(Primitive P) { return P == Primitive::Barrier || P == Primitive::BarrierCount; }

bool isWarpFunction(Primitive P) {
  return P == Primitive::Shuffle || P == Primitive::Ballot || P == Primitive::ActiveMask;
}

CallInst *createPrimitive(IRBuilderBase &B, Primitive P, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (Prefix + Names[static_cast<unsigned>(P)]).str(),
      FunctionType::get(resultType(B, P), Types, false));
  auto *F = cast<Function>(Callee.getCallee());
  F->setDoesNotThrow();
  if (P == Primitive::Register || P == Primitive::Variable || P == Primitive::Shared) {
    F->setDoesNotAccessMemory();
    F->setWillReturn();
    F->setSpeculatable();
    // Merging two such calls would turn their constant index into a phi.
    F->addFnAttr(Attribute::NoMerge);
  }
  return B.CreateCall(Callee, Arguments);
}

Value *createRegisterRead(IRBuilderBase &B, unsigned Register) {
  CallInst *Read = createPrimitive(B, Primitive::Register, B.getInt32(Register));
  setRegisterRange(*Read, Register);
  return Read;
}

void setRegisterRange(Instruction &Read, unsigned Register) {
  constexpr uint32_t MaxThreads = 1024, MaxBlocks = INT32_MAX;
  auto [Lowest, Highest] = [&]() -> std::pair<uint32_t, uint32_t> {
    if (Register < BlockIdx)
      return {0, MaxThreads - 1};
    if (Register < BlockDim)
      return {0, MaxBlocks - 1};
    if (Register < GridDim)
      return {1, MaxThreads};
    if (Register < LaneId)
      return {1, MaxBlocks};
    return {0, abi::WarpSize - 1};
  }();
  Read.setMetadata(
      LLVMContext::MD_range,
      MDBuilder(Read.getContext()).createRange(APInt(32, Lowest), APInt(32, Highest + 1)));
}

} // namespace waste
