// The CPU that kernels are compiled for, and LLVM's own passes set up for it. All that the compiler
// does differently for each kind of processor stands behind this class.
#pragma once

#include "devrt/base/abi/CpuLevel.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class TargetMachine;
class Triple;
class Value;
} // namespace llvm

namespace waste {

/// Must come before any other use of LLVM's code generators. Target::create does it.
void initializeCodeGenerators();

class Target {
public:
  struct Traits {
    llvm::StringRef LlvmName, Features;
    unsigned VectorBits;
    llvm::StringRef SleefSuffix; ///< Of its vector functions.
    bool FusesMultiplyAdds, ConvertsHalves, HasFastMaskedStores;
    bool Scatters = false, PermutesLanes = false;
    unsigned VectorRegisters = 32;
  };

  /// Name is a level, or "native": this machine's CPU, or the oldest level of another architecture.
  /// An empty triple is this machine's.
  static llvm::Expected<std::unique_ptr<Target>> create(llvm::StringRef Name,
                                                        llvm::StringRef ForTriple = "");
  virtual ~Target();

  abi::CpuLevel level() const { return Level; }
  llvm::TargetMachine &machine() const { return *Machine; }

  /// Lets F use this CPU's instructions, whatever module it ends up in.
  void claim(llvm::Function &F) const;

  /// Pipeline is in the syntax of `opt -passes`.
  void runPasses(llvm::Function &F, llvm::StringRef Pipeline);

  /// Hands the CPU to the next warp of the ring, as cpu::switchWarps does. It claims to destroy
  /// every register, so the compiler saves just the live ones.
  virtual void emitSwitchToNextWarp(llvm::IRBuilderBase &B, llvm::Value *Warp) const = 0;

  /// Gives each lane the word of Data that its Sources names, for which LLVM has no portable
  /// instruction. Null if this CPU has none either.
  virtual llvm::Value *emitPermutation(llvm::IRBuilderBase & /*B*/, llvm::Value * /*Data*/,
                                       llvm::Value * /*Sources*/) const {
    return nullptr;
  }

  /// Takes two vectors of shorts, and gives a word for each neighbouring pair: the sum of its two
  /// products. Null if this CPU has no instruction for that.
  virtual llvm::Value *emitPairedProducts(llvm::IRBuilderBase & /*B*/, llvm::Value * /*X*/,
                                          llvm::Value * /*Y*/) const {
    return nullptr;
  }

  /// X * Y + Z for floats, rounded once as the cudaRoundMode says. Likewise null.
  virtual llvm::Value *emitRoundedFma(llvm::IRBuilderBase & /*B*/, llvm::Value * /*X*/,
                                      llvm::Value * /*Y*/, llvm::Value * /*Z*/,
                                      unsigned /*Mode*/) const {
    return nullptr;
  }

  /// The vector form of a call that emitRoundedFma made, and null for any other.
  virtual llvm::Value *
  widenOwnCall(llvm::IRBuilderBase & /*B*/, const llvm::CallInst & /*Call*/,
               llvm::function_ref<llvm::Value *(llvm::Value *)> /*VectorOf*/) const {
    return nullptr;
  }

  /// The last step before code generation, which works around its faults.
  virtual void finish(llvm::Function &) const {}

  const Traits Has;

protected:
  Target(const llvm::Triple &For, abi::CpuLevel Level, llvm::StringRef Tuning, const Traits &Has);

private:
  static std::unique_ptr<Target> makeX86(const llvm::Triple &For, abi::CpuLevel Level,
                                         llvm::StringRef Tuning);
  static std::unique_ptr<Target> makeAArch64(const llvm::Triple &For, llvm::StringRef Tuning);

  struct PassState;

  abi::CpuLevel Level;
  std::string Tuning;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<PassState> Passes;
};

} // namespace waste
