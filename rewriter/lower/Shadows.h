// The shadows of values (devrt/base/abi/ValueABI.h) in IR, and the calls that bring them to the
// runtime.
//
//   {bits, origin} = follow(site, window, address, bits, origin, condition)
//
// gives zeros, unless the condition holds or the address is outside the site's window. Only then
// does it call the runtime. Its bits have 32 or 64 places.
#pragma once

#include "devrt/base/abi/ValueABI.h"
#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// The bits have the value's shape, with integers for its numbers. The origin is 0 exactly where
/// they all are.
struct Shadow {
  llvm::Value *Bits, *From;

  bool isDefined() const {
    return llvm::isa<llvm::Constant>(From) && llvm::cast<llvm::Constant>(From)->isNullValue();
  }
};

enum FollowOperand : uint8_t {
  FollowSite,
  FollowWindow,
  FollowAddress,
  FollowBits,
  FollowOrigin,
  FollowCondition
};

/// The sites of one kernel.
class ValueSites {
public:
  explicit ValueSites(KernelCopy &Kernel);

  struct Site {
    const llvm::Instruction *Place;
    abi::ValueRole Role;
    uint32_t Size = 0, Window = abi::NoWindow;
    llvm::StringRef Name{};
  };
  /// Returns its index.
  uint32_t add(const Site &New);
  llvm::Constant *addressOf(uint32_t Index) const;
  void finish();

private:
  RecordBuilder &Records;
  llvm::SmallVector<llvm::Constant *> Described;
  llvm::GlobalVariable *Placeholder;
};

class ShadowBuilder : public llvm::IRBuilder<> {
public:
  ShadowBuilder(llvm::Function &F, ValueSites &Sites)
      : IRBuilder(F.getContext()), Sites(Sites), Layout(F.getDataLayout()) {}

  void placeBefore(llvm::Instruction &I) { SetInsertPoint(&I); }
  void placeAfter(llvm::Instruction &I);

  llvm::Type *shadowTypeOf(llvm::Type *Shadowed) const;
  Shadow defined(llvm::Type *Shadowed);
  /// All of the value is undefined, where the origin is not 0.
  Shadow wholly(llvm::Type *Shadowed, llvm::Value *From);
  /// Drops the origin where no bit is left.
  Shadow settled(llvm::Value *Bits, llvm::Value *From);
  llvm::Value *eitherOrigin(llvm::Value *X, llvm::Value *Y);
  llvm::Value *hasAny(llvm::Value *Bits);
  llvm::Constant *newOrigin(const ValueSites::Site &Source, abi::Origin Flags = 0);

  /// The result's bits have the type of Given's, which must be an integer of at most 64 bits.
  Shadow follow(const ValueSites::Site &At, llvm::Value *Address, Shadow Given,
                llvm::Value *Condition);

private:
  llvm::Constant *allOnes(llvm::Type *Bits) const;

  ValueSites &Sites;
  const llvm::DataLayout &Layout;
};

// For the engines.

/// Whether the window of a call of Follow holds an address, or each of a vector of them. Null if
/// the call has no window.
llvm::Value *emitWindowTest(llvm::IRBuilderBase &B, llvm::Value *Block, const llvm::CallInst &Call,
                            llvm::Value *Address);
llvm::Value *emitFollowForThread(llvm::IRBuilderBase &B, llvm::Value *Block, llvm::CallInst &Call);

} // namespace waste
