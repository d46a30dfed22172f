// What the calls that both APIs share do around their own work.
//
// They work in the calling thread's context, and know neither which API was called nor its last
// error. Their arguments and results have the runtime API's types, as those of the core do.
#pragma once

// Declares them, from runtime/Functions.txt.
#include "CommonCalls.h"

#include "devrt/api/common/EntryPoint.h"
#include "devrt/core/stream/Capture.h"

namespace waste::api {

/// Why the calling thread cannot use the device just now.
cudaError_t checkDevice();

template <class Function> cudaError_t callOnDevice(Function Body) {
  const cudaError_t Error = checkDevice();
  return Error != cudaSuccess ? Error : Body();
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
