// The CPU that kernels are compiled for, and LLVM's own passes set up for it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace waste {

class Target {
public:
  /// Name is "native" or an x86-64 level.
  static llvm::Expected<std::unique_ptr<Target>> create(llvm::StringRef Name);
  ~Target();

  unsigned level() const { return Level; }
  llvm::TargetMachine &machine() const { return *Machine; }

  /// Lets F use this CPU's instructions, whatever module it ends up in.
  void claim(llvm::Function &F) const;

  /// The last step before code generation, which works around its faults.
  void finish(llvm::Function &F) const;

  /// Pipeline is in the syntax of `opt -passes`.
  void runPasses(llvm::Function &F, llvm::StringRef Pipeline);

private:
  struct PassState;
  Target(unsigned Level, llvm::StringRef Tuning);

  unsigned Level;
  std::string Tuning;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<PassState> Passes;
};

} // namespace waste
