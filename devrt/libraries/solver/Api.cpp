// The entry points of cuSOLVER.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/solver/Routines.h"
#include "devrt/libraries/solver/Status.h"

using namespace waste;
using namespace waste::solver;

namespace {

struct Context {
  cudaStream_t Stream = nullptr;
};
using Contexts = libraries::Handles<cusolverDnHandle_t, Context>;

/// No setting changes what the direct methods do.
struct Settings {};
using AllSettings = libraries::Handles<void *, Settings>;

template <class Handle> cusolverStatus_t createSettings(Handle *Result) {
  return give(Result, static_cast<Handle>(AllSettings::add(std::make_shared<Settings>())));
}

template <Name Routine, auto Implementation, class Element, class... Parameters>
cusolverStatus_t enter(cusolverDnHandle_t Handle, Parameters... Given) {
  const auto Known = Contexts::find(Handle);
  if (!Known)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  Call C(Routine.Text, Known->Stream, TypeOf<Element>);
  return statusOf(Implementation(C, narrowed(C, Given)...));
}

// The untyped routines are the typed ones, for the type that they are given.

Outcome potrfUntyped(Call &C, In, Fill Uplo, int N, Type OfA, Out A, int Lda, Type Compute, Out,
                     size_t, Out, size_t, int *Info) {
  return potrf(C.ofOneType(OfA, {Compute}), Uplo, N, A, Lda, nullptr, 0, Info);
}

Outcome potrsUntyped(Call &C, In, Fill Uplo, int N, int Sides, Type OfA, In A, int Lda, Type OfB,
                     Out B, int Ldb, int *Info) {
  return potrs(C.ofOneType(OfA, {OfB}), Uplo, N, Sides, A, Lda, B, Ldb, Info);
}

Outcome getrfUntyped(Call &C, In, int M, int N, Type OfA, Out A, int Lda, int64_t *Pivots,
                     Type Compute, Out, size_t, Out, size_t, int *Info) {
  return getrfWide(C.ofOneType(OfA, {Compute}), M, N, A, Lda, Pivots, Info);
}

Outcome getrsUntyped(Call &C, In, Op Trans, int N, int Sides, Type OfA, In A, int Lda,
                     const int64_t *Pivots, Type OfB, Out B, int Ldb, int *Info) {
  return getrsWide(C.ofOneType(OfA, {OfB}), Trans, N, Sides, A, Lda, Pivots, B, Ldb, Info);
}

Outcome sytrsUntyped(Call &C, Fill Uplo, int N, int Sides, Type OfA, In A, int Lda,
                     const int64_t *Pivots, Type OfB, Out B, int Ldb, Out, size_t, Out, size_t,
                     int *Info) {
  return sytrsWide(C.ofOneType(OfA, {OfB}), Uplo, N, Sides, A, Lda, Pivots, B, Ldb, Info);
}

Outcome geqrfUntyped(Call &C, In, int M, int N, Type OfA, Out A, int Lda, Type OfTau, Out Tau,
                     Type Compute, Out, size_t, Out, size_t, int *Info) {
  return geqrf(C.ofOneType(OfA, {OfTau, Compute}), M, N, A, Lda, Tau, nullptr, 0, Info);
}

Outcome syevdUntyped(Call &C, In, Job Wanted, Fill Uplo, int N, Type OfA, Out A, int Lda, Type OfW,
                     Out W, Type Compute, Out, size_t, Out, size_t, int *Info) {
  C.require(OfW == realOf(OfA), "eigenvalues of another precision than its matrix");
  return syevd(C.ofOneType(OfA, {Compute}), Wanted, Uplo, N, A, Lda, W, nullptr, 0, Info);
}

Outcome gesvdUntyped(Call &C, In, signed char JobU, signed char JobVT, int M, int N, Type OfA,
                     Out A, int Lda, Type OfS, Out S, Type OfU, Out U, int Ldu, Type OfVT, Out VT,
                     int Ldvt, Type Compute, Out, size_t, Out, size_t, int *Info) {
  C.require(OfS == realOf(OfA), "singular values of another precision than its matrix");
  return gesvd(C.ofOneType(OfA, {OfU, OfVT, Compute}), JobU, JobVT, M, N, A, Lda, S, U, Ldu, VT,
               Ldvt, nullptr, 0, nullptr, Info);
}

} // namespace

cusolverStatus_t cusolverGetVersion(int *Version) { return give(Version, CUSOLVER_VERSION); }

cusolverStatus_t cusolverGetProperty(libraryPropertyType Part, int *Result) {
  return require(libraries::giveVersionPart(Part, Result, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR,
                                            CUSOLVER_VER_PATCH));
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *Handle) {
  return give(Handle, Contexts::add(std::make_shared<Context>()));
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t Handle) {
  return Contexts::remove(Handle) ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t Handle, cudaStream_t Stream) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(&Known->Stream, Stream) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t Handle, cudaStream_t *Stream) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(Stream, Known->Stream) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *Result) {
  return createSettings(Result);
}
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t Old) {
  return require(AllSettings::remove(Old));
}

// A direct method makes no sweeps, and leaves nothing off the diagonal.
#define WASTE_JACOBI_SETTINGS(Capitalized, Name, Handle)                                           \
  cusolverStatus_t cusolverDnCreate##Capitalized##Info(Handle *Result) {                           \
    return createSettings(Result);                                                                 \
  }                                                                                                \
  cusolverStatus_t cusolverDnDestroy##Capitalized##Info(Handle Old) {                              \
    return require(AllSettings::remove(Old));                                                      \
  }                                                                                                \
  cusolverStatus_t Name##SetTolerance(Handle Of, double) {                                         \
    return require(!!AllSettings::find(Of));                                                       \
  }                                                                                                \
  cusolverStatus_t Name##SetMaxSweeps(Handle Of, int) { return require(!!AllSettings::find(Of)); } \
  cusolverStatus_t Name##SetSortEig(Handle Of, int) { return require(!!AllSettings::find(Of)); }   \
  cusolverStatus_t Name##GetResidual(cusolverDnHandle_t, Handle, double *Result) {                 \
    return give(Result, 0);                                                                        \
  }                                                                                                \
  cusolverStatus_t Name##GetSweeps(cusolverDnHandle_t, Handle, int *Result) {                      \
    return give(Result, 0);                                                                        \
  }

WASTE_JACOBI_SETTINGS(Syevj, cusolverDnXsyevj, syevjInfo_t)
WASTE_JACOBI_SETTINGS(Gesvdj, cusolverDnXgesvdj, gesvdjInfo_t)

#define WASTE_ROUTINE(Name, Implementation, Element, ...)                                          \
  WASTE_EXPORT_INSTANCE(Name, enter<#Name, Implementation, Element>)
WASTE_SOLVER_ROUTINES(WASTE_ROUTINE)
