// A kernel that is ready to launch in one context.
#pragma once

#include "devrt/base/report/CallSite.h"
#include "devrt/core/launch/KernelCode.h"
#include "devrt/core/stream/Stream.h"

#include <array>
#include <atomic>
#include <optional>

namespace waste::module {

class KernelLaunch;
class Module;
struct Refusal;

struct LaunchShape {
  abi::Dim3 Grid, Block;
  size_t DynamicSharedSize;
  abi::Dim3 Cluster{}; ///< Zeros if the launch names none.
  bool IsCooperative = false;
  report::CallSite Caller{}; ///< If it is empty, the calling thread's stack is used.
};

/// Safe from many threads.
class Function {
public:
  Function(Module &Owner, device::Context &Home, const abi::Image &Image, const abi::Kernel &Kernel,
           const uint64_t *Variables);

  /// Reports a launch that the device refuses. Arguments has a pointer to each argument, and they
  /// are copied before this returns.
  cudaError_t prepare(LaunchShape Shape, void *const *Arguments,
                      std::shared_ptr<KernelLaunch> &Result) const;
  /// Makes the code for blocks of this shape, unless it is there already, or says why there is
  /// none.
  std::optional<Refusal> checkCode(abi::Dim3 BlockDim) const;

  cudaFuncAttributes attributes() const;
  cudaError_t setAttribute(cudaFuncAttribute Attribute, int Value);
  void setCacheConfig(cudaFuncCache Config) { CacheConfig = Config; }
  void tuneLike(const Function &Other);
  /// Its attributes, with the carveout that a preference for a cache stands for if it has none.
  cudaFuncAttributes attributesForOccupancy() const;

  /// Another kernel of the same module, in the same context; null if there is none.
  const Function *sibling(std::string_view Name) const;
  device::Context &context() const { return Home; }
  const abi::Image &image() const { return Image; }
  const abi::Kernel &kernel() const { return Kernel; }
  /// Null if the program did not find it through one.
  const void *hostStub() const { return HostStub; }
  void setHostStub(const void *Stub) { HostStub = Stub; }

private:
  friend KernelLaunch;

  /// The attributes but for the size of local memory, which may take the JIT to find.
  cudaFuncAttributes limits() const;

  Module &Owner;
  device::Context &Home;
  const abi::Image &Image;
  const abi::Kernel &Kernel;
  const uint64_t *const Variables;
  mutable launch::KernelCode Code;
  const size_t ConstantSize;
  std::atomic<const void *> HostStub = nullptr;
  std::atomic<cudaFuncCache> CacheConfig = cudaFuncCachePreferNone;
  std::array<std::atomic<int>, cudaFuncAttributeMax> Settings{};
};

} // namespace waste::module
