// Chooses, for each launch, one of the ways to run a kernel.
#pragma once

#include "devrt/abi/KernelABI.h"

#include <array>
#include <atomic>
#include <mutex>

namespace waste::exec {

class KernelCode {
public:
  KernelCode(const abi::Image &Image, const abi::Kernel &Kernel) : Image(Image), Kernel(Kernel) {}

  /// From the object file if that has suitable code, else from the JIT plug-in. Null, after an
  /// error message, if neither has.
  const abi::Code *codeFor(abi::Dim3 BlockDim);

  const abi::Image &Image;
  const abi::Kernel &Kernel;

  /// What a thread took in the last launch, in thousandths of a clock tick; 0 before the first.
  std::atomic<uint64_t> ThreadCost = 0;

private:
  const abi::Code *fromObject(uint32_t RowWidth) const;
  const abi::Code *fromJit(uint32_t RowWidth);

  std::mutex JitLock;
  std::array<std::atomic<const abi::Code *>, abi::WarpSize + 1> JitCodes{};
  bool JitFailed = false;
};

} // namespace waste::exec
