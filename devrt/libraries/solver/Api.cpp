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
  cusolverDeterministicMode_t Determinism = CUSOLVER_DETERMINISTIC_RESULTS;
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

/// Of two pointers to int, the first is for the number of eigenvalues.
// NOLINTNEXTLINE(readability-identifier-naming): it stands where functions do.
constexpr auto selectionWorkspace = [](Call &C, auto... Given) {
  return workspace(C, std::get<sizeof...(Given) - 1>(std::tie(Given...)));
};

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
  judge(C, Info, {jobRule(2, Wanted), {3, isTriangle(Uplo)}, {4, N >= 0}, {7, spans(Lda, N)}});
  C.require(OfW == realOf(OfA), "eigenvalues of another precision than its matrix");
  return syevd(C.ofOneType(OfA, {Compute}), Wanted, Uplo, N, A, Lda, W, nullptr, 0, Info);
}

Outcome syevBatchedUntyped(Call &C, In, Job Wanted, Fill Uplo, int N, Type OfA, Out A, int Lda,
                           Type OfW, Out W, Type Compute, Out, size_t, Out, size_t, int *Infos,
                           int Count) {
  C.require(OfW == realOf(OfA), "eigenvalues of another precision than its matrix");
  C.require(Count > 0, "a batch size that is not positive");
  if (N == 0)
    return clearInfos(C, Infos, Count);
  return syevjBatched(C.ofOneType(OfA, {Compute}), Wanted, Uplo, N, A, Lda, W, nullptr, 0, Infos,
                      nullptr, Count);
}

Outcome syevdxUntyped(Call &C, In, Job Wanted, Range Which, Fill Uplo, int N, Type OfA, Out A,
                      int Lda, In Above, In UpTo, int First, int Last, int64_t *Found, Type OfW,
                      Out W, Type Compute, Out, size_t, Out, size_t, int *Info) {
  C.ofOneType(OfA, {Compute})
      .require(OfW == realOf(OfA), "eigenvalues of another precision than its matrix");
  C.require(libraries::isOnHost(Found), "a pointer for 'h_meig' that the host cannot use");
  auto Bound = [&](const char *Name, In Address) {
    return Which == CUSOLVER_EIG_RANGE_V
               ? widenedScalar(C.realScalar(Name, Address), realOf(C.Element), CUDA_R_64F)
                     .as<double>()
               : 0;
  };
  const Selection Chosen{Which, Bound("vl", Above), Bound("vu", UpTo), First, Last};
  judge(C, Info,
        {jobRule(2, Wanted),
         Chosen.kindRule(3),
         {4, isTriangle(Uplo)},
         {5, N >= 0},
         {8, spans(Lda, N)},
         Chosen.boundsRule(9, N)});
  int Count = 0;
  const Outcome Result = syevdx(C, Wanted, Which, Uplo, N, A, Lda, Chosen.Above, Chosen.UpTo, First,
                                Last, &Count, W, nullptr, 0, Info);
  if (Result == Outcome::Done)
    *Found = Count;
  return Result;
}

/// cuSOLVER has one status for all that is wrong here.
cusolverStatus_t geevUntyped(Call &C, In, Job Left, Job Right, int N, Type OfA, Out A, int Lda,
                             Type OfW, Out W, Type, Out, int LeftLd, Type OfV, Out V, int Ldv,
                             Type Compute, Out, size_t, Out, size_t, int *Info) {
  if (Left != CUSOLVER_EIG_MODE_NOVECTOR)
    C.unsupported("left eigenvectors");
  C.require(LeftLd > 0, "a leading dimension for 'VL' that is not positive");
  C.ofOneType(OfA, {Right == CUSOLVER_EIG_MODE_VECTOR ? OfV : OfA, Compute});
  const Outcome Result = geev(C, Right, N, A, Lda, OfW, W, V, Ldv, Info);
  return C.isRefused() ? CUSOLVER_STATUS_INTERNAL_ERROR : statusOf(Result);
}

Outcome trtriUntyped(Call &C, Fill Uplo, cublasDiagType_t Unit, int N, Type OfA, Out A, int Lda,
                     Out, size_t, Out, size_t, int *Info) {
  return trtri(C.ofOneType(OfA, {}), Uplo, Unit, N, A, Lda, Info);
}

Outcome gesvdpUntyped(Call &C, In, Job Wanted, int IsEconomic, int M, int N, Type OfA, Out A,
                      int Lda, Type OfS, Out S, Type OfU, Out U, int Ldu, Type OfV, Out V, int Ldv,
                      Type Compute, Out, size_t, Out, size_t, int *Info, double *Perturbation) {
  C.require(OfS == realOf(OfA), "singular values of another precision than its matrix");
  if (libraries::isOnHost(Perturbation))
    *Perturbation = 0;
  if (std::min(M, N) == 0)
    clearInfos(C, Info, 1);
  return gesvdj(C.ofOneType(OfA, {OfU, OfV, Compute}), Wanted, IsEconomic, M, N, A, Lda, S, U, Ldu,
                V, Ldv, nullptr, 0, Info, nullptr);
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

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t Of, cusolverDnFunction_t Function,
                                         cusolverAlgMode_t Algorithm) {
  return require(AllSettings::find(Of) && unsigned{Function} <= CUSOLVERDN_SYEVBATCHED &&
                 unsigned{Algorithm} <= CUSOLVER_ALG_2);
}

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t Handle,
                                                cusolverDeterministicMode_t Mode) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(Mode - 1U < 2 ? &Known->Determinism : nullptr, Mode)
               : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t Handle,
                                                cusolverDeterministicMode_t *Mode) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(Mode, Known->Determinism) : CUSOLVER_STATUS_NOT_INITIALIZED;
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
