// What the driver asks of the rewriter.
#pragma once

#include "rewriter/ir/DeviceModule.h"

#include <string>
#include <vector>

namespace waste {

struct CoverageJob {
  std::string Stem; ///< The path of the .gcno and .gcda files, less that suffix.
  unsigned GccMajor = 11, GccMinor = 1; ///< Whose gcov will read them.
};

/// How kernels become machine code, in a compile or a device link.
struct KernelJob {
  std::string Cpu = "native";
  std::string HostCompiler = "g++"; ///< Its linker joins the objects of a large file.
  bool Remarks = false;
  bool CompilesAhead = false; ///< Nothing is left to a kernel's first launch.
  unsigned Threads = 0;       ///< 0 for one, and as many more as make's jobserver allows.
};

struct CompileJob {
  enum class Product : uint8_t {
    Preprocessed, ///< -E: the device side's view, launches still in chevrons.
    Dependencies, ///< The rule that -M or -MM, which must be among the arguments, asks for.
    PlainCpp,     ///< -cuda.
    ModuleFile,   ///< -ptx, -cubin and -fatbin: the device side alone, for the driver API to load.
    Object,
  };

  std::string Input;
  std::string Output; ///< "-" for stdout. The driver removes it if the job fails.
  Product Wanted = Product::Object;
  std::string KeepPrefix; ///< If not empty, intermediate files are written as PREFIX.SUFFIX.
  std::string TimeTrace;  ///< The file for -ftime-trace, or empty.
  std::string ToolkitInclude;
  /// Where the compiler's and the system's headers are, in order. If empty, Clang guesses.
  std::vector<std::string> SystemFolders;
  std::string Triple; ///< Of the machine that the program is for.

  /// In GCC's spelling: -I, -D, -U, -isystem, -include, -std=, -O, -g, -w, the -M family, and
  /// whatever came through -Xcompiler. Those that Clang does not know are dropped with a warning.
  /// -w, -Werror and -Werror=cross-execution-space-call also apply to the warnings about CUDA.
  std::vector<std::string> CompilerArguments;

  DeviceOptions Device;
  std::vector<DeviceOptions> ForOtherCards; ///< The architectures that `waste -d` may come to run.
  KernelJob Kernels;
  bool ContractMultiplyAdd = true;
  bool QuickDivision = false; ///< -use_fast_math, unless -prec-div=true.
  bool DeviceEmulation = false;
  bool ExtendedLambda = false;
  bool RelaxedConstexpr = false;
  bool Relocatable = false; ///< -rdc: the object needs a device link.
  bool PerThreadStream = false;
  bool ShowsClang = false;  ///< The program's own files see `__clang__`.
  bool KeepsUnused = false; ///< The parser sees even those system definitions that nothing names.
  std::optional<CoverageJob> Coverage;
  bool DeviceByDefault = false; ///< What has no qualifier is for the device, as NVRTC offers.

  bool isForDeviceOnly() const { return Wanted == Product::ModuleFile; }
  CompileJob withDevice(const DeviceOptions &Other) const {
    CompileJob Copy = *this;
    Copy.Device = Other;
    return Copy;
  }
};

struct DeviceLinkJob {
  /// Objects and archives. Files and members without relocatable device code are passed over.
  std::vector<std::string> Inputs;
  std::string Output;
  std::string Triple;
  KernelJob Kernels;
  std::string TimeTrace;
};

} // namespace waste
