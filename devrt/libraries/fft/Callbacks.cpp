// A kernel loads the input into a copy, through the callback. The copy is transformed, and another
// launch stores the result.
#include "devrt/libraries/fft/Plan.h"

using namespace waste::libraries::fft;

namespace {

cufftXtCallbackType typeOf(const Transform &Work, bool IsStore) {
  const bool IsReal = (IsStore ? Work.Output : Work.Input).IsReal;
  return static_cast<cufftXtCallbackType>((IsStore ? CUFFT_CB_ST_COMPLEX : 0) +
                                          (IsReal ? CUFFT_CB_LD_REAL : 0) +
                                          (Work.Precision == CUDA_R_64F ? 1 : 0));
}

bool launch(const Plan &Made, bool IsStore, void *Data, void *Copy, bool IsInPlace) {
  constexpr unsigned Threads = 256;
  const Side &Own = IsStore ? Made.Work->Output : Made.Work->Input;
  const Callback &Which = IsStore ? Made.Store : Made.Load;
  __waste::FftMove Move{typeOf(*Made.Work, IsStore),
                        Which.Routine,
                        Which.Info,
                        Data,
                        Copy,
                        Own.elements(),
                        {1, 1, 1, 1},
                        {}};
  std::ranges::copy(Own.Counts, Move.sizes);
  std::ranges::copy(Own.strides(IsInPlace), Move.strides);
  void *Arguments = &Move;
  return cudaLaunchKernel(Made.CallbackKernel, dim3((Move.count + Threads - 1) / Threads),
                          dim3(Threads), &Arguments, 0, Made.Stream) == cudaSuccess;
}

cufftResult set(cufftHandle Handle, cufftXtCallbackType Type, Callback New, const void *Kernel) {
  return with(Handle, [&](Plan &Made) {
    if (!Made.Work)
      return CUFFT_INVALID_PLAN;
    if (Made.Work->realSize() < sizeof(float) || !Made.Devices.empty())
      return refuse("a callback for 16-bit numbers or several devices");
    const bool IsStore = Type >= CUFFT_CB_ST_COMPLEX;
    if (Type != typeOf(*Made.Work, IsStore))
      return CUFFT_INVALID_TYPE;
    (IsStore ? Made.Store : Made.Load) = New;
    if (Kernel || !(Made.Load.Routine || Made.Store.Routine))
      Made.CallbackKernel = Kernel;
    return CUFFT_SUCCESS;
  });
}

} // namespace

bool waste::libraries::fft::runWithCallbacks(const Plan &Made, void *Input, void *Output,
                                             const std::function<bool(void *, void *)> &Run) {
  const bool IsInPlace = Input == Output;
  const size_t Unit = Made.Work->realSize(),
               InputSize = (Made.Work->Input.span(IsInPlace) * Unit + Alignment - 1) / Alignment *
                           Alignment,
               OutputSize = Made.Work->Output.span(IsInPlace) * Unit;
  char *Copy = nullptr;
  if (cudaMallocAsync(&Copy, InputSize + OutputSize, Made.Stream) != cudaSuccess)
    return false;
  char *Result = IsInPlace ? Copy : Copy + InputSize;
  // The transform's operand includes what lies between the elements.
  const bool HasRun = cudaMemsetAsync(Copy, 0, InputSize, Made.Stream) == cudaSuccess &&
                      launch(Made, false, Input, Copy, IsInPlace) && Run(Copy, Result) &&
                      launch(Made, true, Output, Result, IsInPlace);
  return cudaFreeAsync(Copy, Made.Stream) == cudaSuccess && HasRun;
}

cufftResult cufftXtSetCallbackAndKernel(cufftHandle Handle, void **Routines,
                                        cufftXtCallbackType Type, void **Infos,
                                        const void *Kernel) {
  return Routines ? set(Handle, Type, {*Routines, Infos ? *Infos : nullptr}, Kernel)
                  : CUFFT_INVALID_VALUE;
}

cufftResult cufftXtSetCallback(cufftHandle, void **, cufftXtCallbackType, void **) {
  return refuse("cufftXtSetCallback from a file that wastecc did not compile as CUDA");
}

cufftResult cufftXtClearCallback(cufftHandle Handle, cufftXtCallbackType Type) {
  return set(Handle, Type, {}, nullptr);
}
