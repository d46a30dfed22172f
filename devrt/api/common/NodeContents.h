// Turns the parameters that the program gives for a node into its content.
#pragma once

#include "devrt/core/graph/Content.h"

#include <functional>

namespace waste::api {

using ContentMaker = std::function<cudaError_t(graph::Content &)>;

/// A node does what some asynchronous call does, and checks the same. So Call is made on a stream
/// that only collects its work.
ContentMaker contentOfCall(std::function<cudaError_t(cudaStream_t)> Call);

/// For the types that need no more than their content: not child graphs, memory or conditionals.
ContentMaker contentFor(const cudaGraphNodeParams &Params);

/// The arguments of a launch, from either of the two forms in which the program may give them.
cudaError_t unpackArguments(const abi::Kernel &Kernel, void **Listed, void **Extra,
                            std::vector<void *> &Result);

} // namespace waste::api
