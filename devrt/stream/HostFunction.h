// The user's host code as a step of a stream.
#pragma once

#include "devrt/stream/Stream.h"

#include <functional>

namespace waste::stream {

/// Function is called even after the device has failed, and is given that error.
void enqueueHostFunction(const StreamRef &Target, std::function<void(cudaError_t)> Function);

/// A host function may not use the device: it would wait for itself.
bool isInHostFunction();

} // namespace waste::stream
