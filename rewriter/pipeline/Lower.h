// Turns a device module into optimized code for a CPU.
#pragma once

#include "devrt/base/abi/JitABI.h"
#include "rewriter/ir/SourceMessage.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace waste {

class Target;

struct ImageOptions {
  bool CompilesAhead = false;   ///< Whether to leave nothing to a kernel's first launch.
  bool IsForOtherCards = false; ///< Then all is left to that, unless it CompilesAhead.
  std::string NextImage = {};   ///< The hidden symbol of abi::Image::Next, if any.
  /// Calls Task with each index below Count, in any order or at once. Without it, all the code is
  /// made on this thread, as one module.
  std::function<void(size_t Count, llvm::function_ref<void(size_t)> Task)> RunTasks;
};

struct LoweredImage {
  /// Ready for code generation, and to be linked into any module for that processor. Its only
  /// external definition is the abi::Image, which is hidden.
  std::unique_ptr<llvm::Module> Code;
  std::vector<std::string> Objects;   ///< Object files with the kernels that Code lacks.
  std::vector<SourceMessage> Remarks; ///< Which way each kernel runs, and why.
};

/// Makes the default code of the kernels. Cpu is as for Target::create.
llvm::Expected<LoweredImage> lowerImage(std::unique_ptr<llvm::Module> Device,
                                        llvm::StringRef ImageSymbol, llvm::StringRef Cpu,
                                        const ImageOptions &Options = {});

/// Leaves in Device only an abi::Code for one kernel. It works on the variables of the default
/// code.
llvm::Error lowerKernel(llvm::Module &Device, llvm::StringRef KernelName, abi::Variant Way,
                        llvm::StringRef CodeSymbol, Target &Cpu);

} // namespace waste
