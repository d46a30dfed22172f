// A parsed file: its IR, and what CUDA says about the declarations behind that IR.
#pragma once

#include "rewriter/ir/DeviceModule.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace waste {

enum class ExecutionSpace : uint8_t { Host, Device, HostDevice, Kernel };

/// A file is parsed once if both sides see the same text.
enum class TextFor : uint8_t { Host, Device, Both };

struct FunctionTraits {
  ExecutionSpace Space = ExecutionSpace::HostDevice;
  bool IsInferred = true; ///< Nobody chose its space, as for an implicit constructor.
  bool IsConstexpr = false;
  bool IsLambda = false;
  bool IsInSystemHeader = false;
  bool IsUnchecked = false; ///< By `#pragma nv_exec_check_disable`.
  std::string ApiName{};    ///< For a function of CUDA's API, the name that its overloads share.

  bool isDeviceOnly() const {
    return Space == ExecutionSpace::Device || Space == ExecutionSpace::Kernel;
  }
};

struct VariableTraits {
  enum class Role : uint8_t {
    Host,
    Device,
    Builtin,    ///< threadIdx and its like.
    EachSideOwn ///< A static local of a function that runs on both sides.
  };
  Role Kind;
  SymbolInfo Symbol;

  /// Whether the host has a shadow of it, for cudaMemcpyToSymbol and the like to name.
  bool hasShadow() const { return Kind == Role::Device && Symbol.Space != SymbolSpace::Shared; }
};

/// How the calling convention passes one of a kernel's parameters.
struct ParameterPassing {
  unsigned Size, Alignment;
  bool IsConst;
  bool InMemory; ///< Its one IR argument points to it.
  /// Otherwise it has an IR argument for each of these offsets, and none if it is empty.
  llvm::SmallVector<unsigned, 2> Pieces;
};

struct KernelTraits {
  std::string Function;    ///< The IR name on this side.
  std::string PairingName; ///< The same on both sides.
  std::string DisplayName;
  std::vector<ParameterPassing> Parameters;
  unsigned MaxThreads;
  abi::Dim3 Cluster; ///< Zeros if the kernel does not fix it.
  unsigned MaxClusterSize;
  unsigned RowWidths; ///< As in KernelInfo.
  abi::Dim3 Block;    ///< Likewise.
};

/// Keyed by IR name, so it also describes a clone of the module.
struct Declarations {
  /// What the compiler made up counts as inferred if it has a body, and as the host's if not.
  FunctionTraits traitsOf(const llvm::Function &Subject) const;

  /// Null for what the compiler made up, such as strings and virtual tables.
  const VariableTraits *variable(const llvm::GlobalValue &Subject) const;

  llvm::StringMap<FunctionTraits> Functions;
  llvm::StringMap<VariableTraits> Variables;
  std::vector<KernelTraits> Kernels; ///< Those that the file defines.
};

struct Unit {
  std::unique_ptr<llvm::Module> Code;
  Declarations Declared;
};

bool isBuiltinVariable(llvm::StringRef Name);

} // namespace waste
