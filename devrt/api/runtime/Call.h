// What every entry point of the runtime API does around its own work.
#pragma once

// This renames the definitions that follow; see EntryPoint.h.
#include "EntryNames.h"

#include "devrt/api/runtime/EntryPoint.h"
#include "devrt/core/stream/Capture.h"
#include "headers/cuda_runtime_api.h"

#include <new>

namespace waste::api {

/// Makes a failure the calling thread's last error.
cudaError_t remember(cudaError_t Error);

/// Why the calling thread cannot use the device just now.
cudaError_t checkDevice();

/// Runs the body of a call that works even after a kernel has failed.
template <class Function> cudaError_t call(Function Body) {
  try {
    return remember(Body());
  } catch (const std::bad_alloc &) {
    return remember(cudaErrorMemoryAllocation);
  }
}

template <class Function> cudaError_t callOnDevice(Function Body) {
  return call([&] {
    const cudaError_t Error = checkDevice();
    return Error != cudaSuccess ? Error : Body();
  });
}

/// For a call that takes effect now, and so is refused during a capture unless the mode allows it.
template <class Function> cudaError_t callOutsideCapture(Function Body) {
  return callOnDevice([&] {
    const cudaError_t Error = stream::refuseIfUnsafeForCapture();
    return Error != cudaSuccess ? Error : Body();
  });
}

inline cudaError_t require(bool IsValid) { return IsValid ? cudaSuccess : cudaErrorInvalidValue; }

inline bool hasOnly(unsigned Flags, unsigned Known) { return (Flags & ~Known) == 0; }

/// Whether the program passed one of an enum's values, which count up from 0.
inline bool isAtMost(unsigned Value, unsigned Last) { return Value <= Last; }

/// Hands a result to the program.
template <class To, class From> cudaError_t give(To *Result, const From &Value) {
  if (Result)
    *Result = Value;
  return require(Result != nullptr);
}

} // namespace waste::api
