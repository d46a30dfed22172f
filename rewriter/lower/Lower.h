// Turns a device module into optimized code for a CPU.
#pragma once

#include "devrt/abi/JitABI.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace waste {

class Target;

/// Something to say about a place in the user's source. An empty File means no place.
struct SourceMessage {
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string Text;
};

/// Device code that cannot be compiled, such as a call of an undefined function.
class LoweringError : public llvm::ErrorInfo<LoweringError> {
public:
  static inline char ID;
  explicit LoweringError(SourceMessage Message) : Message(std::move(Message)) {}
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  SourceMessage Message;
};

struct LoweredImage {
  /// Ready for code generation, and to be linked into any x86-64 module. Its only external
  /// definition is the abi::Image, which is hidden.
  std::unique_ptr<llvm::Module> Code;
  std::vector<SourceMessage> Remarks; ///< Which way each kernel runs, and why.
};

/// Makes the default code of every kernel. Cpu is "native" or a level such as x86-64-v3.
llvm::Expected<LoweredImage> lowerImage(std::unique_ptr<llvm::Module> Device,
                                        llvm::StringRef ImageSymbol, llvm::StringRef Cpu);

/// Leaves in Device only an abi::Code for one kernel. It works on the variables of the default
/// code.
llvm::Error lowerKernel(llvm::Module &Device, llvm::StringRef KernelName, abi::Variant Way,
                        llvm::StringRef CodeSymbol, Target &Cpu);

} // namespace waste
