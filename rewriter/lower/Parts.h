// An image keeps its bitcode in parts. Each is a whole module, with a few kernels and all that they
// reach, so what it costs to compile a kernel does not depend on the rest of its file. The compiler
// and the JIT both start from a part.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace waste {

/// Finds the functions and variables that code refers to, directly or not. An indirect call may go
/// to any numbered function of its type. Lazy functions are read as they are met.
class Reach {
public:
  explicit Reach(llvm::Module &M);

  /// Roots come first.
  llvm::SmallVector<llvm::GlobalObject *> from(llvm::ArrayRef<llvm::Function *> Roots);
  /// The defined functions that Call may go to.
  llvm::SmallVector<llvm::Function *, 1> calleesOf(const llvm::CallBase &Call) const;

private:
  using Symbols = llvm::SmallVector<llvm::GlobalObject *, 0>;
  Symbols findMentions(llvm::GlobalObject &Holder) const;

  llvm::Module &M;
  llvm::DenseMap<const llvm::FunctionType *, llvm::SmallVector<llvm::Function *, 1>> Numbered;
  llvm::DenseMap<llvm::GlobalObject *, Symbols> Mentions;
};

class PartWriter {
public:
  /// Its functions and variables must have their numbers.
  explicit PartWriter(llvm::Module &M);

  std::string write(llvm::ArrayRef<llvm::Function *> Kernels);

private:
  llvm::Module &M;
  Reach Reached;
  llvm::DenseMap<const llvm::GlobalObject *, unsigned> Positions;
};

/// Makes abi::Image::Bitcode. PartOfKernel has an index into Parts for each kernel.
std::string joinParts(llvm::ArrayRef<llvm::StringRef> Parts, llvm::ArrayRef<size_t> PartOfKernel);

/// The part that holds a kernel. An image of version 1 has its whole module instead.
llvm::StringRef partOf(const abi::Image &Image, const abi::Kernel &Kernel);

/// Reads no more of Part than the named kernels reach.
llvm::Expected<std::unique_ptr<llvm::Module>> loadKernels(llvm::StringRef Part,
                                                          llvm::ArrayRef<llvm::StringRef> Names,
                                                          llvm::LLVMContext &Context);

} // namespace waste
