// The entry points of cuBLAS that take a handle, and its copies.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/blas/Routines.h"
#include "devrt/libraries/blas/Status.h"
#include "headers/cuda_runtime_api.h"

using namespace waste;
using namespace waste::blas;

namespace {

/// The settings after the first two are tuning for a GPU, which the program can read back.
struct Context {
  cudaStream_t Stream = nullptr;
  cublasPointerMode_t PointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t MathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t AtomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int Multiprocessors = 0;
};

using Contexts = libraries::Handles<cublasHandle_t, Context>;

template <Name Routine, auto Implementation, class Element, class... Parameters>
cublasStatus_t enter(cublasHandle_t Handle, Parameters... Given) {
  const auto Known = Contexts::find(Handle);
  if (!Known)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  Call C(Routine.Text, Known->Stream, TypeOf<Element>,
         Known->PointerMode == CUBLAS_POINTER_MODE_DEVICE);
  return statusOf(Implementation(C, narrowed(C, Given)...));
}

/// With no stream, the host waits.
cublasStatus_t copyColumns(int Rows, int Columns, int ElementSize, const void *From, int LdFrom,
                           void *To, int LdTo, std::optional<cudaStream_t> Stream = {}) {
  if (Rows < 0 || Columns < 0 || ElementSize <= 0 || LdFrom <= 0 || LdTo <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t Size = ElementSize;
  const bool HasNoGaps = Columns == 1 || (LdFrom == Rows && LdTo == Rows);
  const size_t Width = Size * Rows * (HasNoGaps ? Columns : 1), Height = HasNoGaps ? 1 : Columns;
  const size_t ToPitch = HasNoGaps ? Width : Size * LdTo,
               FromPitch = HasNoGaps ? Width : Size * LdFrom;
  const cudaError_t Error =
      Stream ? cudaMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, cudaMemcpyDefault,
                                 *Stream)
             : cudaMemcpy2D(To, ToPitch, From, FromPitch, Width, Height, cudaMemcpyDefault);
  return Error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

} // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t *Handle) {
  if (Handle)
    *Handle = Contexts::add(std::make_shared<Context>());
  return require(Handle);
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t Handle) {
  return Contexts::remove(Handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

#define WASTE_SETTING(Name, Value, Member, ...)                                                    \
  cublasStatus_t cublasSet##Name(cublasHandle_t Handle, Value New) {                               \
    return set(Contexts::find(Handle), &Context::Member, New, __VA_ARGS__);                        \
  }                                                                                                \
  cublasStatus_t cublasGet##Name(cublasHandle_t Handle, Value *Result) {                           \
    return get(Contexts::find(Handle), &Context::Member, Result);                                  \
  }

WASTE_SETTING(Stream_v2, cudaStream_t, Stream, true)
WASTE_SETTING(PointerMode_v2, cublasPointerMode_t, PointerMode, unsigned{New} <= 1)
WASTE_SETTING(AtomicsMode, cublasAtomicsMode_t, AtomicsMode, unsigned{New} <= 1)
WASTE_SETTING(MathMode, cublasMath_t, MathMode,
              (New & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
                  CUBLAS_FP32_EMULATED_BF16X9_MATH)
WASTE_SETTING(SmCountTarget, int, Multiprocessors, New >= 0)

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t Handle, void *Workspace, size_t /*Size*/) {
  return Contexts::find(Handle) ? require(reinterpret_cast<uintptr_t>(Workspace) % 256 == 0)
                                : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*Handle*/, int *Version) {
  if (Version)
    *Version = CUBLAS_VERSION;
  return require(Version);
}

cublasStatus_t cublasGetProperty(libraryPropertyType Part, int *Result) {
  return require(libraries::giveVersionPart(Part, Result, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR,
                                            CUBLAS_VER_PATCH));
}

cublasStatus_t cublasLoggerConfigure(int IsOn, int, int, const char *) {
  if (IsOn)
    libraries::sayUnsupported("cublasLoggerConfigure");
  return IsOn ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_SUCCESS;
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
const char *cublasGetStatusName(cublasStatus_t Status) { return wordsFor(Status).Name; }
const char *cublasGetStatusString(cublasStatus_t Status) { return wordsFor(Status).Text; }

#define WASTE_COPIES(Name)                                                                         \
  cublasStatus_t Name##Vector(int N, int Size, In From, int IncFrom, Out To, int IncTo) {          \
    return copyColumns(1, N, Size, From, IncFrom, To, IncTo);                                      \
  }                                                                                                \
  cublasStatus_t Name##VectorAsync(int N, int Size, In From, int IncFrom, Out To, int IncTo,       \
                                   cudaStream_t Stream) {                                          \
    return copyColumns(1, N, Size, From, IncFrom, To, IncTo, Stream);                              \
  }                                                                                                \
  cublasStatus_t Name##Matrix(int Rows, int Columns, int Size, In From, int LdFrom, Out To,        \
                              int LdTo) {                                                          \
    return copyColumns(Rows, Columns, Size, From, LdFrom, To, LdTo);                               \
  }                                                                                                \
  cublasStatus_t Name##MatrixAsync(int Rows, int Columns, int Size, In From, int LdFrom, Out To,   \
                                   int LdTo, cudaStream_t Stream) {                                \
    return copyColumns(Rows, Columns, Size, From, LdFrom, To, LdTo, Stream);                       \
  }

WASTE_COPIES(cublasSet)
WASTE_COPIES(cublasGet)

#define WASTE_ROUTINE(Symbol, Name, Implementation, Element, ...)                                  \
  WASTE_EXPORT_INSTANCE(Symbol, enter<#Name, blas::Implementation, Element>)
#define WASTE_PLAIN(Name, ...) WASTE_ROUTINE(Name, Name, __VA_ARGS__)
#define WASTE_PLAIN_64(Name, ...) WASTE_ROUTINE(Name##_64, Name##_64, __VA_ARGS__)
#define WASTE_SECOND(Name, ...) WASTE_ROUTINE(Name##_v2, Name, __VA_ARGS__)
#define WASTE_SECOND_64(Name, ...) WASTE_ROUTINE(Name##_v2_64, Name##_64, __VA_ARGS__)

WASTE_BLAS_VERSIONED(WASTE_SECOND, WASTE_SECOND, int)
WASTE_BLAS_VERSIONED(WASTE_SECOND_64, WASTE_SECOND_64, int64_t)
WASTE_BLAS_EXTENSIONS(WASTE_PLAIN, int)
WASTE_BLAS_EXTENSIONS(WASTE_PLAIN_64, int64_t)
WASTE_BLAS_HALF_EXTENSIONS(WASTE_PLAIN, int)
WASTE_BLAS_HALF_EXTENSIONS(WASTE_PLAIN_64, int64_t)
WASTE_BLAS_EACH_TYPE(WASTE_BLAS_LIKE_LAPACK, WASTE_PLAIN, int)
