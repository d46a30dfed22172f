// An image keeps its bitcode in parts. Each is a whole module, with a few kernels and all that they
// reach, so what it costs to compile a kernel does not depend on the rest of its file. The compiler
// and the JIT both start from a part.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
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

  /// Gives the next kernels of the image a place, and returns the index of their part. They share
  /// it with the ones before if both reach mostly the same code.
  size_t add(llvm::ArrayRef<llvm::Function *> Kernels);
  /// Must follow the last add.
  void finish();

  llvm::StringRef part(size_t Index) const { return Parts[Index]; }
  /// Makes abi::Image::Bitcode.
  std::string join() const;

private:
  struct Measures {
    unsigned Position;
    uint64_t Size;
  };
  std::string write(llvm::SmallVector<llvm::GlobalObject *> Symbols);

  llvm::Module &M;
  Reach Reached;
  llvm::DenseMap<const llvm::GlobalObject *, Measures> Known;
  std::vector<std::string> Parts;
  std::vector<size_t> PartOfKernel;

  // The part that is being filled.
  llvm::SetVector<llvm::GlobalObject *> Open;
  uint64_t OpenSize = 0, LeastReach = UINT64_MAX;
};

/// The part that holds a kernel. An image of version 1 has its whole module instead.
llvm::StringRef partOf(const abi::Image &Image, const abi::Kernel &Kernel);

/// Reads no more of Part than the named kernels reach.
llvm::Expected<std::unique_ptr<llvm::Module>> loadKernels(llvm::StringRef Part,
                                                          llvm::ArrayRef<llvm::StringRef> Names,
                                                          llvm::LLVMContext &Context);

} // namespace waste
