// The calls that stand for device operations between the front end and an engine's code.
#pragma once

#include "devrt/base/abi/AsyncABI.h"

#include "llvm/IR/IRBuilder.h"

#include <array>
#include <optional>

namespace waste {

enum class Primitive : uint8_t {
#define WASTE_PRIMITIVE(Id, ...) Id,
#define WASTE_MEETING(Id, ...) Id,
#define WASTE_INNER_PRIMITIVE(Id, ...) Id,
#include "headers/waste/primitives.def"
};

/// The first four have three components each.
enum SpecialRegister : uint8_t {
  ThreadIdx = 0,
  BlockIdx = 3,
  BlockDim = 6,
  GridDim = 9,
  LaneId = 12,
  Facts = 13, ///< And on, by abi::LaunchFact.
};

/// Where abi::Block holds a special register.
size_t offsetOfRegister(unsigned Register);

llvm::StringLiteral symbolOf(Primitive P);
std::optional<Primitive> primitiveOf(const llvm::Function &F);
/// Nothing unless V is a call of a primitive.
std::optional<Primitive> primitiveCalledBy(const llvm::Value &V);

/// The constant argument of a Register, Variable, Shared or Event call.
unsigned primitiveIndex(const llvm::Value &Call);

bool isBarrier(Primitive P);
bool isWarpFunction(Primitive P);
inline bool isMeeting(Primitive P) { return isBarrier(P) || isWarpFunction(P); }

/// A barrier or warp function, as the runtime takes it.
struct MeetingCall {
  abi::Meeting Kind;
  std::array<llvm::Value *, 3> Operands;
};
MeetingCall meetingCalledBy(const llvm::CallInst &Call);

/// The positions of an Async call's arguments.
enum AsyncArgument : uint8_t { AsyncEventsAt = 1, AsyncOperandsAt };
/// Nothing unless V is an Async call.
std::optional<abi::AsyncForm> asyncFormOf(const llvm::Value &V);
bool testsMbarrier(const llvm::Value &V);

/// Gives the declaration of a primitive its attributes.
void describePrimitive(llvm::Function &F);

llvm::CallInst *createPrimitive(llvm::IRBuilderBase &B, Primitive P,
                                llvm::ArrayRef<llvm::Value *> Arguments = {});
llvm::Value *createRegisterRead(llvm::IRBuilderBase &B, unsigned Register);

/// Promises of a load or store that each four lanes of a warp take four consecutive words.
constexpr llvm::StringLiteral ByQuadsMark = "waste.quads";

/// Tells the optimizer what a special register can hold.
void setRegisterRange(llvm::Instruction &Read, unsigned Register);

} // namespace waste
