#include "rewriter/ir/Primitives.h"

#include "rewriter/ir/RuntimeCalls.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Prefix = "__waste_";

enum class Nature : uint8_t { Fixed, Barrier, WarpFunction, Other };

struct PrimitiveRow {
  StringLiteral Name;
  Type *(*Result)(IRBuilderBase &);
  Nature Kind;
};

constexpr PrimitiveRow Rows[] = {
#define PRIMITIVE(Id, Name, Result, Kind) {#Name, irTypeOf<Result>, Nature::Kind},
#include "rewriter/ir/Primitives.def"
};

const PrimitiveRow &rowOf(Primitive P) { return Rows[static_cast<unsigned>(P)]; }

} // namespace

std::optional<Primitive> primitiveOf(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  const auto *Found = find_if(Rows, [&](const PrimitiveRow &Row) { return Row.Name == Name; });
  if (Found == std::end(Rows))
    return std::nullopt;
  return static_cast<Primitive>(Found - Rows);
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

bool isBarrier(Primitive P) { return rowOf(P).Kind == Nature::Barrier; }

bool isWarpFunction(Primitive P) { return rowOf(P).Kind == Nature::WarpFunction; }

MeetingCall meetingCalledBy(const CallInst &Call) {
  using abi::Meeting;
  Value *None = ConstantInt::get(Type::getInt32Ty(Call.getContext()), 0);
  auto Argument = [&](unsigned Index) { return Call.getArgOperand(Index); };
  auto Plain = [&](Meeting Kind) { return MeetingCall{Kind, {None, None, None}}; };
  switch (*primitiveCalledBy(Call)) {
  case Primitive::Shuffle:
    return {Meeting::Shuffle, {Argument(0), Argument(1), Argument(2)}};
  case Primitive::Ballot:
    return {Meeting::Ballot, {Argument(0), Argument(1), None}};
  case Primitive::ActiveMask:
    return Plain(Meeting::ActiveMask);
  case Primitive::Barrier:
    return Plain(Meeting::Barrier);
  case Primitive::BarrierCount:
    return {Meeting::Barrier, {None, Argument(0), None}};
  case Primitive::NamedBarrier:
    return {Meeting::NamedBarrier, {Argument(0), Argument(2), Argument(1)}};
  case Primitive::NamedArrive:
    return {Meeting::NamedArrive, {Argument(0), None, Argument(1)}};
  case Primitive::ClusterArrive:
    return Plain(Meeting::ClusterArrive);
  case Primitive::ClusterWait:
    return Plain(Meeting::ClusterWait);
  case Primitive::GridArrive:
    return Plain(Meeting::GridArrive);
  case Primitive::GridBarrier:
    return Plain(Meeting::GridWait);
  default:
    llvm_unreachable("not a meeting");
  }
}

void describePrimitive(Function &F) {
  F.setDoesNotThrow();
  // Merging two calls would turn a constant index into a phi, or two barriers into one.
  F.addFnAttr(Attribute::NoMerge);
  Nature Kind = rowOf(*primitiveOf(F)).Kind;
  if (Kind == Nature::Barrier || Kind == Nature::WarpFunction)
    F.setConvergent();
  if (Kind == Nature::Fixed) {
    F.setDoesNotAccessMemory();
    F.setWillReturn();
    F.setSpeculatable();
  }
}

size_t offsetOfRegister(unsigned Register) {
  constexpr size_t Word = sizeof(uint32_t);
  if (Register < BlockIdx)
    return offsetof(abi::Block, ThreadIdx) + Register * Word;
  if (Register < LaneId)
    return offsetof(abi::Block, BlockIdx) + (Register - BlockIdx) * Word;
  return offsetof(abi::Block, Lane) + (Register - LaneId) * Word;
}

CallInst *createPrimitive(IRBuilderBase &B, Primitive P, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (Prefix + rowOf(P).Name).str(), FunctionType::get(rowOf(P).Result(B), Types, false));
  describePrimitive(*cast<Function>(Callee.getCallee()));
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
    return {0, Register == LaneId ? abi::WarpSize - 1 : INT32_MAX};
  }();
  Read.setMetadata(
      LLVMContext::MD_range,
      MDBuilder(Read.getContext()).createRange(APInt(32, Lowest), APInt(32, Highest + 1)));
}

} // namespace waste
