// What a handle of cuFFT stands for.
#pragma once

#include "devrt/libraries/Handles.h"
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/fft/Transform.h"
#include "headers/cufftXt.h"

namespace waste::libraries::fft {

struct Callback {
  void *Routine = nullptr, *Info = nullptr;
};

struct Plan {
  std::shared_ptr<const Transform> Work; ///< Null until the plan is made.
  cudaStream_t Stream = nullptr;
  bool Allocates = true, LacksWorkArea = false;
  std::vector<int> Devices; ///< Empty unless there are several.
  Callback Load, Store;
  const void *CallbackKernel = nullptr; ///< Null unless there is a callback.
};

using Plans = Handles<cufftHandle, Plan>;

template <class Function> cufftResult with(cufftHandle Handle, Function Body) {
  try {
    const std::shared_ptr<Plan> Found = Plans::find(Handle);
    return Found ? Body(*Found) : CUFFT_INVALID_PLAN;
  } catch (const std::bad_alloc &) {
    return CUFFT_ALLOC_FAILED;
  }
}

inline cufftResult require(bool IsValid) { return IsValid ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE; }

inline cufftResult refuse(const std::string &What) {
  sayUnsupported(What);
  return CUFFT_NOT_SUPPORTED;
}

/// Run queues the transform between two buffers of the device.
bool runWithCallbacks(const Plan &Made, void *Input, void *Output,
                      const std::function<bool(void *, void *)> &Run);

} // namespace waste::libraries::fft
