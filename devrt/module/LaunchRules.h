// Why a device refuses a launch.
#pragma once

#include "devrt/module/Function.h"

#include <optional>

namespace waste::module {

struct Refusal {
  cudaError_t Error;
  std::string Why;
  std::string Advice{};
};

/// Only a named card minds what the code was built for. Targets is as abi::Image::Architectures.
std::optional<Refusal> checkArchitecture(std::string_view Targets);

/// Shape has the kernel's own cluster, if the launch names none.
std::optional<Refusal> checkShape(const cudaFuncAttributes &Kernel, const LaunchShape &Shape);

/// Warns of arguments that point to memory of a device that the current one has no access to.
void checkPeerAccess(const KernelLaunch &Launch);

} // namespace waste::module
