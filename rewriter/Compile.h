// Compiles one CUDA source file. This is all that the driver sees of the rewriter.
#pragma once

#include "rewriter/ir/DeviceModule.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace waste {

struct CompileJob {
  enum class Product : uint8_t {
    Preprocessed, ///< -E: the device side's view, launches still in chevrons.
    PlainCpp,     ///< -cuda.
    Object,
  };

  std::string Input;
  std::string Output; ///< "-" for stdout. The driver removes it if the job fails.
  Product Wanted = Product::Object;
  std::string KeepPrefix; ///< If not empty, intermediate files are written as PREFIX.SUFFIX.
  std::string ToolkitInclude;

  /// In GCC's spelling: -I, -D, -U, -isystem, -include, -std=, -O, -g, -w, the -M family, and
  /// whatever came through -Xcompiler. Those that Clang does not know are dropped with a warning.
  std::vector<std::string> CompilerArguments;

  DeviceOptions Device;
  std::string DeviceCpu = "native";
  bool ContractMultiplyAdd = true;
  bool DeviceEmulation = false;
  bool ExtendedLambda = false;
  bool RelaxedConstexpr = false;
  bool Remarks = false;
};

/// Prints diagnostics about the user's code to stderr, and returns false if any was an error.
/// Other failures, such as an unwritable output, come back as errors for the driver to print.
llvm::Expected<bool> compileCuda(const CompileJob &Job);

} // namespace waste
