// The contract between the runtime and the JIT plug-in, which are built and shipped together.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <functional>
#include <memory>
#include <string>

namespace waste::ptx {
struct Program;
} // namespace waste::ptx

namespace waste::abi {

struct JitSettings {
  uint32_t CpuLevel;
  const char *RuntimePath; ///< The library that has the services.
  /// The file of the disk cache that has the code, or is to. Its name stands for all that decides
  /// the code. Empty for no cache.
  std::string CacheEntry;
  uint64_t CacheSize;
  bool IsDebugged; ///< Whether to tell gdb of the code.
  /// Called now and then while it compiles, where the plug-in holds no lock.
  std::function<void()> BetweenPasses{};
};

/// One of the ways to compile a kernel.
struct Variant {
  uint8_t RowWidth = 0; ///< As in Code. Scalar code comes back if the vectorizer declines.
  bool RaisesEvents = false;
  bool KeepsFibers = false; ///< Even where barriers could become loops.
  bool RaisesBranches = false;
  bool FollowsValues = false; ///< See ValueABI.h.
  /// Asks only for the sizes that the default code would have. FrameSize is then Kernel::LocalSize,
  /// and the one shared variable has Kernel::StaticSharedSize.
  bool OnlyMeasures = false;
  /// The block to make the code quickest for, or zeros. It runs any other too.
  uint16_t BlockX = 0, BlockY = 0, BlockZ = 0;
};

// A kernel with no Codes is left to the JIT, and so is the row width of a Code with no Run.

/// The LocalSize of a kernel that was not even optimized. Its StaticSharedSize is an upper bound.
constexpr uint32_t Unmeasured = UINT32_MAX;

struct JitRequest {
  // A kernel in bitcode, or else one in PTX.
  const Image *Source;
  const Kernel *Wanted;
  const ptx::Program *Ptx;
  Variant Way;
  JitSettings Settings;
};

/// The code lives as long as Root, which is null if there is a Problem.
template <class Description> struct JitResult {
  std::shared_ptr<const Description> Root;
  std::string Problem;
};

} // namespace waste::abi

extern "C" [[gnu::visibility("default")]] void
__wasteJitCompile(const waste::abi::JitRequest &Request,
                  waste::abi::JitResult<waste::abi::Code> &Result);

/// Makes the default code of all kernels in a module file.
extern "C" [[gnu::visibility("default")]] void
__wasteJitLoadModule(std::string_view Text, const waste::abi::JitSettings &Settings,
                     waste::abi::JitResult<waste::abi::Image> &Result);
