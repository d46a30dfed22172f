// Makes the default code of some kernels from the part that holds them, in two steps, between which
// it is decided how much of each is wanted.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/pipeline/Budget.h"

#include <deque>

namespace waste {

/// What is decided and found out about a kernel on its way into an image.
struct KernelPlan {
  llvm::Function *Entry; ///< In the whole module, which only the main thread may touch.
  std::string Name;
  SourceMessage Remark; ///< It begins with the kernel's name.

  KernelDemand Demand{};        ///< Known once it is optimized.
  unsigned Versions = UINT_MAX; ///< The most that are to be made.

  uint32_t StaticSharedSize = 0, LocalSize = abi::Unmeasured;
  uint32_t FirstCode = 0, CodeCount = 0; ///< Among those of its batch.
};

class BatchCompiler {
public:
  /// Without Shared, it has a context of its own, and can run on any thread.
  BatchCompiler(llvm::StringRef Part, llvm::ArrayRef<KernelPlan *> Plans,
                std::unique_ptr<Target> Cpu, llvm::LLVMContext *Shared);

  /// Runs the shared passes, which find any error.
  llvm::Error optimize();

  /// Defines Symbol as the array of each abi::Code. Null if no kernel is wanted.
  std::unique_ptr<llvm::Module> lower(llvm::StringRef Symbol);
  /// The same, as an object file; or nothing.
  std::string makeObject(llvm::StringRef Symbol);

private:
  const llvm::StringRef Part;
  const llvm::ArrayRef<KernelPlan *> Plans;
  std::unique_ptr<llvm::LLVMContext> Own;
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::Module> Code;
  std::unique_ptr<Target> Cpu;
  std::optional<Program> Whole;
  std::deque<KernelCopy> Kernels;
};

} // namespace waste
