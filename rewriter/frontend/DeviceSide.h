// Makes the device module that rewriter/ir/DeviceModule.h describes out of a whole file's IR.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Diagnostics.h"
#include "rewriter/job/Job.h"

namespace waste {

class Coverage;

constexpr uint64_t MaxConstantBytes = 64 << 10;

/// A name in the device module, and the host symbol whose address is bound to it.
struct Binding {
  std::string DeviceName, HostName;
};

struct DeviceSide {
  std::unique_ptr<llvm::Module> Code;
  llvm::StringMap<std::string> KernelNames; ///< In the device module, by pairing name.
  std::vector<Binding> Variables, HostFunctions;

  bool hasCode() const;
};

/// Under -rdc, FileId makes the file's local names differ from those of other files.
DeviceSide makeDeviceSide(std::unique_ptr<llvm::Module> Code, const Declarations &Declared,
                          const CompileJob &Job, llvm::StringRef FileId, Diagnostics &Diags,
                          Coverage *Covered = nullptr);

/// Keeps only the kernels, the device variables and what they reach, once no more code will join
/// the module. What is then undefined is an error, with the given advice.
void closeDeviceModule(llvm::Module &Device, llvm::StringRef Advice, Diagnostics &Diags);

} // namespace waste
