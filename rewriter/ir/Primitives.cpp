#include "rewriter/ir/Primitives.h"

#include "rewriter/ir/RuntimeCalls.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Prefix = "__waste_";
constexpr uint8_t None = UINT8_MAX;

enum class Nature : uint8_t { Fixed, Barrier, WarpFunction, Other };

struct PrimitiveRow {
  StringLiteral Symbol;
  Type *(*Result)(IRBuilderBase &);
  Nature Kind;
  abi::Meeting Meeting{};
  std::array<uint8_t, 3> Positions{};
};

constexpr Nature natureOf(abi::Meeting Kind) {
  return Kind >= abi::Meeting::Barrier ? Nature::Barrier : Nature::WarpFunction;
}

constexpr PrimitiveRow Rows[] = {
#define WASTE_INNER_PRIMITIVE(Id, Name, Result, Kind)                                              \
  {"__waste_" #Name, irTypeOf<Result>, Nature::Kind},
#define WASTE_PRIMITIVE(Id, Name, Result, Parameters, Kind)                                        \
  WASTE_INNER_PRIMITIVE(Id, Name, Result, Kind)
#define WASTE_MEETING(Id, Name, Result, Parameters, Kind, ...)                                     \
  {"__waste_" #Name,                                                                               \
   irTypeOf<Result>,                                                                               \
   natureOf(abi::Meeting::Kind),                                                                   \
   abi::Meeting::Kind,                                                                             \
   {__VA_ARGS__}},
#include "headers/waste/primitives.def"
};

const PrimitiveRow &rowOf(Primitive P) { return Rows[static_cast<unsigned>(P)]; }

} // namespace

StringLiteral symbolOf(Primitive P) { return rowOf(P).Symbol; }

std::optional<Primitive> primitiveOf(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.starts_with(Prefix))
    return std::nullopt;
  // A suffix tells the forms of one primitive for different types apart.
  Name = Name.split('.').first;
  const auto *Found = find_if(Rows, [&](const PrimitiveRow &Row) { return Row.Symbol == Name; });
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
  std::optional<Primitive> Kind = primitiveCalledBy(Call);
  assert(Kind && isMeeting(*Kind) && "only a meeting has these operands");
  const PrimitiveRow &Row = rowOf(*Kind);
  MeetingCall Met{Row.Meeting, {}};
  for (auto [Operand, Position] : zip(Met.Operands, Row.Positions))
    Operand = Position == None ? ConstantInt::get(Type::getInt32Ty(Call.getContext()), 0)
                               : Call.getArgOperand(Position);
  return Met;
}

std::optional<abi::AsyncForm> asyncFormOf(const Value &V) {
  if (primitiveCalledBy(V) != Primitive::Async)
    return std::nullopt;
  return std::bit_cast<abi::AsyncForm>(primitiveIndex(V));
}

bool testsMbarrier(const Value &V) {
  std::optional<abi::AsyncForm> Form = asyncFormOf(V);
  return Form && Form->Op == abi::AsyncOp::Test;
}

void describePrimitive(Function &F) {
  F.setDoesNotThrow();
  // Merging two calls would turn a constant index into a phi, or two barriers into one.
  F.addFnAttr(Attribute::NoMerge);
  Nature Kind = rowOf(*primitiveOf(F)).Kind;
  if (Kind == Nature::Barrier || Kind == Nature::WarpFunction)
    F.setConvergent();
  // It must stay beside its product, but may be dropped.
  if (primitiveOf(F) == Primitive::ProductWord) {
    F.setConvergent();
    F.setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
    F.setWillReturn();
  }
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
  const bool IsVariadic = P == Primitive::Product || P == Primitive::PlacedProduct;
  SmallVector<Type *> Types;
  for (Value *Argument : IsVariadic ? Arguments.take_front(2) : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbolOf(P), FunctionType::get(rowOf(P).Result(B), Types, IsVariadic));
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
