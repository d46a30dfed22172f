// The form of device IR: what the front end makes, objects carry as bitcode, and lowering reads.
//
// A device module is unoptimized CPU IR with line tables, in which a kernel is a function of one
// thread. It holds kernels, device variables, and what those reach. It leaves undefined only:
//   - the globals threadIdx, blockIdx, blockDim, gridDim and warpSize;
//   - `extern __shared__` arrays;
//   - the functions of headers/waste/primitives.h, and those that isDeviceLibraryFunction names;
//   - host functions that -deviceemu lets kernels call.
// What CUDA adds to C++ is recorded in attributes and metadata, which survive linking.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalObject;
class Module;
} // namespace llvm

namespace waste {

struct DeviceOptions {
  unsigned Architecture = 75;
  std::string Architectures = "75"; ///< All that were asked for.
  bool Debug = false;               ///< -G: no optimization, and a fiber a thread.
  bool FlushDenormals = false;
  bool FastMath = false;      ///< Library functions may be as coarse as their intrinsic forms.
  unsigned MaxSharedSize = 0; ///< Bytes of shared variables in a kernel; 0 leaves it to the launch.
  std::string Served = {}; ///< Those of Architectures that this is the code of; empty if not known.
  char Variant = 0;        ///< The 'a' of sm_90a, or the 'f' of sm_100f. Only the front end has it.
};
void setDeviceOptions(llvm::Module &Device, const DeviceOptions &Options);
DeviceOptions deviceOptions(const llvm::Module &Device);

/// A kernel is a function `void(ptr Params)` that unpacks its arguments and calls the user's
/// function. Its symbol name pairs it with the host stub.
struct KernelInfo {
  std::string DisplayName;
  std::vector<abi::Parameter> Parameters;
  unsigned MaxThreads = 0;
  abi::Dim3 Cluster{};
  unsigned MaxClusterSize = 0;
  /// Those that its file launches it with, or-ed together. 0 if any is unknown, or there is none.
  unsigned RowWidths = 0;
  abi::Dim3 Block{}; ///< The one shape that all those launches are sure to give it, or zeros.
};
void markKernel(llvm::Function &Entry, const KernelInfo &Info);
std::optional<KernelInfo> kernelInfo(const llvm::Function &Entry);

/// Global variables that are not marked are literals.
enum class SymbolSpace : uint8_t { Global, Constant, Managed, Shared, HostFunction };
struct SymbolInfo {
  SymbolSpace Space;
  std::string DisplayName;
};
void markSymbol(llvm::GlobalObject &Symbol, const SymbolInfo &Info);
std::optional<SymbolInfo> symbolInfo(const llvm::GlobalObject &Symbol);

/// Whether device code may call the C library or C++ runtime function with this symbol name.
bool isDeviceLibraryFunction(llvm::StringRef Name);

} // namespace waste
