// A kernel that is ready to launch.
#pragma once

#include "devrt/exec/Launch.h"
#include "devrt/stream/Stream.h"

#include <atomic>
#include <string>

namespace waste::module {

struct LaunchShape {
  abi::Dim3 Grid, Block;
  size_t DynamicSharedSize;
};

/// Safe from many threads.
class Function {
public:
  Function(const abi::Image &Image, const abi::Kernel &Kernel, const uint64_t *Variables);

  /// Arguments has a pointer to each argument. They are copied before this returns.
  cudaError_t launch(const LaunchShape &Shape, void *const *Arguments,
                     const stream::StreamRef &Target) const;

  cudaFuncAttributes attributes() const;
  cudaError_t setAttribute(cudaFuncAttribute Attribute, int Value);
  void resetAttributes();

private:
  unsigned maxThreadsPerBlock() const;
  /// Why the device refuses this shape; empty if it does not.
  std::string findFlaw(const LaunchShape &Shape) const;

  const abi::Image &Image;
  const abi::Kernel &Kernel;
  const uint64_t *const Variables;
  const std::shared_ptr<exec::KernelCode> Code;
  std::atomic<int> MaxDynamicShared;
  std::atomic<int> SharedCarveout;
};

} // namespace waste::module
