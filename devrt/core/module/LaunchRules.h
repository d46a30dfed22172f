// Why a device refuses a launch.
#pragma once

#include "devrt/core/module/Function.h"

#include <optional>

namespace waste::module {

struct Refusal {
  cudaError_t Error;
  std::string Why;
  std::string Advice{};
};

/// Only a named card minds what the code was built for. Targets is such as "75r,90a": 'a' and 'f'
/// are as in sm_90a, and 'r' means machine code alone. It is empty if the build named none.
std::optional<Refusal> checkArchitecture(std::string_view Targets);

/// Warns if the card suits one of the image's targets, but is older than the one that was compiled.
void checkCompiledArchitecture(const abi::Image &Image, const KernelLaunch &Launch);

/// Gives Shape the kernel's own cluster if it names none, and checks it.
std::optional<Refusal> completeShape(const cudaFuncAttributes &Kernel, LaunchShape &Shape);

/// Checks a completed shape against the bounds that a kernel's attributes do not show.
std::optional<Refusal> checkDirectives(const abi::Image &Image, const abi::Kernel &Kernel,
                                       const LaunchShape &Shape);

/// Warns of arguments that point to memory of a device that the current one has no access to.
void checkPeerAccess(const KernelLaunch &Launch);

} // namespace waste::module
