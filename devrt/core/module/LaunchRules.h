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

// Only a named card minds what the code was built for.

/// Of First and those that follow it, the one that the card runs.
const abi::Image *chooseImage(const abi::Image *First);
/// The architecture that the card sees it as.
int architectureOf(const abi::Image &Image);
/// Targets is a list as in options/Targets.h. It is empty if the build named none.
std::optional<Refusal> checkArchitecture(std::string_view Targets);

/// Warns if the card would pick a target that was not compiled.
void checkCompiledArchitecture(const abi::Image &Image, const KernelLaunch &Launch);

/// Gives Shape the kernel's own cluster if it names none, and checks it.
std::optional<Refusal> completeShape(const cudaFuncAttributes &Kernel, LaunchShape &Shape);

/// Checks a completed shape against the bounds that a kernel's attributes do not show.
std::optional<Refusal> checkDirectives(const abi::Image &Image, const abi::Kernel &Kernel,
                                       const LaunchShape &Shape);

/// Warns of arguments that point to memory of a device that the current one has no access to.
void checkPeerAccess(const KernelLaunch &Launch);

} // namespace waste::module
