// The entry points of cuBLASXt, which are cuBLAS's routines with operands that may be on the host.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/blas/Routines.h"
#include "devrt/libraries/blas/Status.h"
#include "headers/cublasXt.h"
#include "headers/cuda_runtime_api.h"

using namespace waste;
using namespace waste::blas;

namespace {

/// Tuning for GPUs, which the program can read back.
struct Context {
  int BlockSize = 1024;
  cublasXtPinnedMemMode_t Pinning = CUBLASXT_PINNING_DISABLED;
};

using Contexts = libraries::Handles<cublasXtHandle_t, Context>;

template <class Parameter> auto asInt(Call &C, Parameter Given) {
  if constexpr (std::is_same_v<Parameter, size_t>)
    return narrowed(C, static_cast<int64_t>(Given));
  else
    return Given;
}

template <Name Routine, auto Implementation, class Element, class... Parameters>
cublasStatus_t enter(cublasXtHandle_t Handle, Parameters... Given) {
  if (!Contexts::find(Handle))
    return CUBLAS_STATUS_NOT_INITIALIZED;
  Call C(Routine.Text, nullptr, TypeOf<Element>);
  C.acceptHostMemory();
  return statusOf(Implementation(C, asInt(C, Given)...));
}

} // namespace

cublasStatus_t cublasXtCreate(cublasXtHandle_t *Handle) {
  if (Handle)
    *Handle = Contexts::add(std::make_shared<Context>());
  return require(Handle);
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t Handle) {
  return Contexts::remove(Handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t Handle, int Count, int Devices[]) {
  if (!Contexts::find(Handle))
    return CUBLAS_STATUS_NOT_INITIALIZED;
  int Present = 0;
  cudaGetDeviceCount(&Present);
  const auto Exists = [&](int Device) { return Device >= 0 && Device < Present; };
  return require(Devices && Count > 0 && std::all_of(Devices, Devices + Count, Exists));
}

#define WASTE_SETTING(Name, Value, Member, IsValid)                                                \
  cublasStatus_t cublasXtSet##Name(cublasXtHandle_t Handle, Value New) {                           \
    return set(Contexts::find(Handle), &Context::Member, New, IsValid);                            \
  }                                                                                                \
  cublasStatus_t cublasXtGet##Name(cublasXtHandle_t Handle, Value *Result) {                       \
    return get(Contexts::find(Handle), &Context::Member, Result);                                  \
  }

WASTE_SETTING(BlockDim, int, BlockSize, New > 0)
WASTE_SETTING(PinningMemMode, cublasXtPinnedMemMode_t, Pinning, unsigned{New} <= 1)

#define WASTE_ROUTINE(Name, Implementation, Element, ...)                                          \
  WASTE_EXPORT_INSTANCE(Name, enter<#Name, blas::Implementation, Element>)
WASTE_XT_ROUTINES(WASTE_ROUTINE)
