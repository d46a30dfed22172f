// How CUDA starts, and how contexts begin and end for both APIs.
#pragma once

#include "devrt/core/device/Current.h"

namespace waste::api {

/// Fails if CUDA_VISIBLE_DEVICES leaves no device.
cudaError_t initialize();
bool isInitialized();
/// Whether this process was forked from one in which CUDA had started.
bool isForkOfUser();

/// For the runtime API and the libraries, whose callers need not choose a context. Unless the
/// thread has a created one, this makes a primary one current and active.
cudaError_t provideContext();

/// Fails unless the thread's context is active.
cudaError_t checkContext();

/// Waits for the device, and frees what Old owns. The device's fault ends with its last context.
cudaError_t endContext(device::Context &Old);

/// The current context if it is on that device, and else the primary one.
device::Context &contextOn(int Ordinal);

bool areContextFlags(unsigned Flags);

} // namespace waste::api
