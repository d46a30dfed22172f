// Memory accesses and their checks, which all engines share.
//
// An access to a known object compares its offset with the object's size. Any other goes through a
// window (abi::Window): a cache of the allocation that it hit last time, shared by the accesses
// that derive from the same pointer. Either way a failed comparison is not yet a fault. It calls
// the runtime, which looks the address up, refills the window or reports, and lets the code go on.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace waste {

class KernelCopy;

/// Null unless I is a load, a store or an atomic operation.
llvm::Use *accessedPointer(llvm::Instruction &I);

/// A local variable, a shared variable, or a kernel's parameters.
bool isKnownObject(const llvm::Value &V);

/// Accesses with one origin most likely hit one allocation. Nothing but speed depends on it.
const llvm::Value *originOf(const llvm::Value *Pointer);

/// Says that Local mirrors another variable, whose accesses report any fault.
void markAsShadow(llvm::AllocaInst &Local);

/// Says that every thread's access is valid. Unless its object is known, Window holds it.
void markInBounds(llvm::Instruction &I, uint32_t Window);
void unmarkInBounds(llvm::Instruction &I);
bool isInBounds(const llvm::Instruction &I);

llvm::Value *windowAddress(llvm::IRBuilderBase &B, llvm::Value *Block, uint32_t Index);

struct Access {
  /// exposeOffsets must have run.
  static std::optional<Access> of(llvm::Instruction &I);

  llvm::Instruction *Operation;
  llvm::Type *Data;
  llvm::Value *Object;  ///< Null if not known.
  llvm::Value *Address; ///< An i64 offset into Object, or else a pointer.
  abi::AccessKind Kind;
  uint32_t Size;
  llvm::Align Alignment;
  llvm::Align Required; ///< More than that for the first piece of what a GPU would move at once.
  int64_t Bias = 0;     ///< To add to Address, which is then that of a neighbour.
};

/// Where lane L finds offset O of an object: at `Base + O * Scale + L * LaneStride`.
struct Placement {
  llvm::Value *Base = nullptr;
  uint32_t Scale = 1, LaneStride = 0;
};

/// The check of one access, for Span bytes at a time. It takes scalars and vectors alike.
class AccessCheck {
public:
  AccessCheck(llvm::IRBuilderBase &B, KernelCopy &Kernel, llvm::Value *Block, const Access &Checked,
              Placement Where, uint32_t Span);

  /// Turns a value of Access::Address into what the other functions take.
  llvm::Value *offsetOf(llvm::Value *Address) const;
  llvm::Value *admits(llvm::Value *Offset) const;
  /// How many aligned offsets it admits.
  llvm::Value *limit() const { return Limit; }
  /// The real memory that admitted offsets count from.
  llvm::Value *memory() const;

  /// Arguments for the runtime.
  llvm::Value *site() const;
  llvm::Value *object() const;
  llvm::Value *asInteger(llvm::Value *Address) const;

private:
  llvm::Value *spread(llvm::Value *Scalar, llvm::Value *Like) const;
  llvm::Value *limitOfObject(llvm::Value *Block);

  llvm::IRBuilderBase &B;
  KernelCopy &Kernel;
  const Access &Checked;
  Placement Where;
  abi::Site Description{};
  std::string ObjectName;
  llvm::Value *Window = nullptr, *Begin = nullptr, *Limit = nullptr;
};

/// Emits `Condition ? Then() : Else()` at the end of B's block. Both may return null.
using Arm = llvm::function_ref<llvm::Value *()>;
llvm::Value *emitIfElse(llvm::IRBuilderBase &B, llvm::Value *Condition, Arm Then, Arm Else);
/// Fast if all conditions hold, and otherwise Slow, which is kept out of line.
llvm::Value *emitFastOrSlow(llvm::IRBuilderBase &B, llvm::ArrayRef<llvm::Value *> Conditions,
                            Arm Fast, Arm Slow);

/// Shared memory belongs to one worker, so atomic operations on it need no lock.
void unlockIfPrivate(llvm::Instruction &Operation, const Access &Original);

} // namespace waste
