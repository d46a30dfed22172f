// What the calls that take a kernel share.
#pragma once

#include "devrt/api/common/Handles.h"
#include "devrt/core/module/Registry.h"

namespace waste::api {

inline abi::Dim3 fromApi(dim3 Size) { return {Size.x, Size.y, Size.z}; }

/// Runs Body(module::Function &) as the body of a call on the device.
template <class Action> cudaError_t callOnKernel(const void *Kernel, Action Body) {
  return callOnDevice([&] {
    module::Function *Found = nullptr;
    const cudaError_t Error = module::findFunction(device::context(), Kernel, Found);
    return Error != cudaSuccess ? Error : Body(*Found);
  });
}

/// An extended launch.
struct LaunchRequest {
  module::LaunchShape Shape;
  cudaStream_t Stream;
  /// To record after it, and the edges that each makes in a capture.
  std::vector<std::pair<cudaEvent_t, cudaGraphEdgeData>> Events{};
  std::span<const cudaLaunchAttribute> Attributes{};
};

/// Nothing if an attribute is not valid for a launch.
std::optional<LaunchRequest> readLaunchConfig(const cudaLaunchConfig_t *Config);

cudaError_t launchByStub(const void *HostStub, const LaunchRequest &Request, void **Arguments);
/// Reports why, and returns Error.
cudaError_t refuseLaunch(cudaError_t Error, const std::string &Why);

} // namespace waste::api
