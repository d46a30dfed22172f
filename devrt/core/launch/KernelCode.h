// Chooses, for each launch, one of the ways to run a kernel.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace waste::ptx {
class Image;
} // namespace waste::ptx

namespace waste::launch {

/// The compiled forms of one kernel, and what its earlier launches cost. Safe from many threads.
class KernelCode {
public:
  KernelCode(const abi::Image &Image, const abi::Kernel &Kernel) : Image(Image), Kernel(Kernel) {}

  /// From the object file if that has suitable code, else from the JIT plug-in. For PTX, from the
  /// plug-in, else the interpreter. Null if none has any. It lives as long as this object.
  const abi::Code *codeFor(abi::Dim3 BlockDim);
  /// Why codeFor has given null.
  const std::string &problem() const { return Problem; }

  // As in abi::Kernel, but exact: for a kernel that was left to its first launch, the JIT is asked.
  uint32_t staticSharedSize() { return Kernel.StaticSharedSize == 0 ? 0 : sizes().StaticShared; }
  uint32_t localSize() { return sizes().Local; }

  const abi::Image &Image;
  const abi::Kernel &Kernel;

  /// What a thread took in the last launch that was timed, in picoseconds; 0 before the first.
  std::atomic<uint64_t> ThreadCost = 0;
  std::atomic<unsigned> UntimedLaunches = 0; ///< Since then.

private:
  struct Sizes {
    uint32_t StaticShared, Local;
  };
  Sizes sizes();

  const abi::Code *fromObject(uint32_t RowWidth) const;
  const abi::Code *fromJit(uint32_t RowWidth);
  const abi::Code *fromPtx(const ptx::Image &Source, abi::Dim3 BlockDim);

  std::mutex JitLock;
  std::array<std::atomic<const abi::Code *>, abi::WarpSize + 1> JitCodes{};
  std::vector<std::shared_ptr<const abi::Code>> JitCodeOwners;
  bool JitFailed = false;

  std::once_flag Measuring;
  Sizes Measured{};

  std::once_flag Decoding;
  std::shared_ptr<const abi::Code> Interpreted; ///< Null if the PTX cannot run.

  std::string Problem; ///< Set at most once.
};

} // namespace waste::launch
