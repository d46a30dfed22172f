// Chooses, for each launch, one of the ways to run a kernel.
#pragma once

#include "devrt/engine/exec/PlugIn.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace waste::ptx {
class Image;
} // namespace waste::ptx

namespace waste::interpreter {
struct Kernel;
} // namespace waste::interpreter

namespace waste::launch {

class Promotion;

/// The compiled forms of one kernel, and what its earlier launches cost. Safe from many threads.
class KernelCode {
public:
  KernelCode(const abi::Image &Image, const abi::Kernel &Kernel, exec::LazyDigest &OfBitcode)
      : Image(Image), Kernel(Kernel), BitcodeDigest(OfBitcode) {}

  /// From the object file if that has suitable code, else from the JIT plug-in. For PTX, from the
  /// interpreter, until it has been compiled. Null if none has any. It lives as long as this
  /// object.
  const abi::Code *codeFor(abi::Dim3 BlockDim);
  /// Null unless that code is the interpreter's, and a launch may move on from it.
  Promotion *promotionFrom(const abi::Code &Given, abi::Dim3 BlockDim);
  /// Tells of a launch that will run later, for which codeFor has given code.
  void expect(abi::Dim3 Grid, abi::Dim3 BlockDim);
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

  /// Codes are kept in a slot for each row width. One more has that for the shape of the first
  /// block that a kernel in PTX was launched with.
  static constexpr uint32_t FirstShape = abi::WarpSize + 1;
  abi::Variant variantOf(uint32_t Slot) const;

  const abi::Code *fromObject(uint32_t RowWidth) const;
  abi::JitResult<abi::Code> compile(abi::Variant Way);
  const abi::Code *fromBitcode(abi::Dim3 BlockDim);
  const abi::Code *fromJit(uint32_t Slot);
  const abi::Code *fromPtx(const ptx::Image &Source, abi::Dim3 BlockDim);
  uint32_t rowWidthOfPtx(abi::Dim3 BlockDim) const;
  uint32_t slotOfPtx(abi::Dim3 BlockDim) const;
  Promotion &promotionFor(abi::Dim3 BlockDim);

  exec::LazyDigest &BitcodeDigest;
  std::mutex JitLock;
  std::array<std::atomic<const abi::Code *>, FirstShape + 1> JitCodes{};
  std::vector<std::shared_ptr<const abi::Code>> JitCodeOwners;
  bool JitFailed = false;

  std::once_flag Measuring;
  Sizes Measured{};

  std::once_flag Decoding;
  std::shared_ptr<const interpreter::Kernel> Interpreted; ///< Null if the PTX cannot run.
  abi::Dim3 FirstBlock{}; ///< Zeros if the code would not gain by knowing it.
  std::array<std::atomic<Promotion *>, FirstShape + 1> Promotions{};
  std::vector<std::shared_ptr<Promotion>> PromotionOwners;

  std::string Problem; ///< Set at most once.
};

} // namespace waste::launch
