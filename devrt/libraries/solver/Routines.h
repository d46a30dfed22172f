// The implementations that headers/cusolverDn.h names, with its parameters. LAPACK gets workspaces
// of our own, so the program's are not used.
#pragma once

#include "devrt/libraries/algebra/Call.h"
#include "devrt/libraries/algebra/Positions.h"
#include "headers/cusolverDn.h"

#include <utility>

namespace waste::solver {

using namespace algebra;

using In = const void *;
using Out = void *;
using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Job = cusolverEigMode_t;
using Side = cublasSideMode_t;
using Range = cusolverEigRange_t;

/// Which eigenvalues are wanted.
struct Selection {
  Range Which;
  double Above, UpTo;
  int First, Last;

  ArgumentRule kindRule(int Position) const {
    return {Position, Which >= CUSOLVER_EIG_RANGE_ALL && Which <= CUSOLVER_EIG_RANGE_V,
            "an unknown range"};
  }

  /// Position is that of the lower bound.
  ArgumentRule boundsRule(int Position, int N) const {
    if (Which != CUSOLVER_EIG_RANGE_I)
      return {Position + 1, Which == CUSOLVER_EIG_RANGE_ALL || N == 0 || Above < UpTo,
              "an empty interval"};
    const bool StartsWell = First >= 1 && First <= std::max(N, 1);
    return {Position + (StartsWell ? 3 : 2), StartsWell && Last >= std::min(N, First) && Last <= N,
            "indices that are not 1 <= il <= iu <= n"};
  }
};

// Factorizations.cpp
Outcome potrf(Call &C, Fill Uplo, int N, Out A, int Lda, Out Work, int WorkSize, int *Info);
Outcome potri(Call &C, Fill Uplo, int N, Out A, int Lda, Out Work, int WorkSize, int *Info);
Outcome potrs(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, Out B, int Ldb, int *Info);
Outcome potrfBatched(Call &C, Fill Uplo, int N, In A, int Lda, int *Infos, int Count);
Outcome potrsBatched(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, In B, int Ldb, int *Info,
                     int Count);
Outcome getrf(Call &C, int M, int N, Out A, int Lda, Out Work, int *Pivots, int *Info);
Outcome getrs(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int *Pivots, Out B, int Ldb,
              int *Info);
Outcome getrfWide(Call &C, int M, int N, Out A, int Lda, int64_t *Pivots, int *Info);
Outcome getrsWide(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int64_t *Pivots, Out B,
                  int Ldb, int *Info);
Outcome sytrf(Call &C, Fill Uplo, int N, Out A, int Lda, int *Pivots, Out Work, int WorkSize,
              int *Info);
Outcome sytrsWide(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, const int64_t *Pivots, Out B,
                  int Ldb, int *Info);
Outcome trtri(Call &C, Fill Uplo, cublasDiagType_t Unit, int N, Out A, int Lda, int *Info);
decltype(potri) lauum;

// Reflectors.cpp
Outcome geqrf(Call &C, int M, int N, Out A, int Lda, Out Tau, Out Work, int WorkSize, int *Info);
Outcome gebrd(Call &C, int M, int N, Out A, int Lda, Out D, Out E, Out TauQ, Out TauP, Out Work,
              int WorkSize, int *Info);
Outcome sytrd(Call &C, Fill Uplo, int N, Out A, int Lda, Out D, Out E, Out Tau, Out Work,
              int WorkSize, int *Info);
Outcome orgqr(Call &C, int M, int N, int K, Out A, int Lda, In Tau, Out Work, int WorkSize,
              int *Info);
Outcome orgbr(Call &C, Side Where, int M, int N, int K, Out A, int Lda, In Tau, Out Work,
              int WorkSize, int *Info);
Outcome orgtr(Call &C, Fill Uplo, int N, Out A, int Lda, In Tau, Out Work, int WorkSize, int *Info);
Outcome ormqr(Call &C, Side Where, Op Trans, int M, int N, int K, In A, int Lda, In Tau, Out Other,
              int Ldc, Out Work, int WorkSize, int *Info);
Outcome ormtr(Call &C, Side Where, Fill Uplo, Op Trans, int M, int N, In A, int Lda, In Tau,
              Out Other, int Ldc, Out Work, int WorkSize, int *Info);

// Refinement.cpp
cusolverStatus_t gesv(Call &C, int N, int Sides, Out A, int Lda, int *Pivots, In B, int Ldb, Out X,
                      int Ldx, Out Work, size_t WorkSize, int *Iterations, int *Info);
cusolverStatus_t gels(Call &C, int M, int N, int Sides, Out A, int Lda, In B, int Ldb, Out X,
                      int Ldx, Out Work, size_t WorkSize, int *Iterations, int *Info);

// SingularValues.cpp
Outcome gesvda(Call &C, Job Wanted, int Rank, int M, int N, In A, int Lda, int64_t StrideA, Out S,
               int64_t StrideS, Out U, int Ldu, int64_t StrideU, Out V, int Ldv, int64_t StrideV,
               Out Work, int WorkSize, int *Infos, double *Residuals, int Count);
Outcome gesvd(Call &C, signed char JobU, signed char JobVT, int M, int N, Out A, int Lda, Out S,
              Out U, int Ldu, Out VT, int Ldvt, Out Work, int WorkSize, Out RealWork, int *Info);
Outcome gesvdj(Call &C, Job Wanted, int IsEconomic, int M, int N, Out A, int Lda, Out S, Out U,
               int Ldu, Out V, int Ldv, Out Work, int WorkSize, int *Info, In Settings);
Outcome gesvdjBatched(Call &C, Job Wanted, int M, int N, Out A, int Lda, Out S, Out U, int Ldu,
                      Out V, int Ldv, Out Work, int WorkSize, int *Infos, In Settings, int Count);

// Eigenvalues.cpp
Outcome syevdx(Call &C, Job Wanted, Range Which, Fill Uplo, int N, Out A, int Lda, double Above,
               double UpTo, int First, int Last, int *Found, Out W, Out Work, int WorkSize,
               int *Info);
Outcome sygvdx(Call &C, cusolverEigType_t Problem, Job Wanted, Range Which, Fill Uplo, int N, Out A,
               int Lda, Out B, int Ldb, double Above, double UpTo, int First, int Last, int *Found,
               Out W, Out Work, int WorkSize, int *Info);
/// The eigenvalues of a real matrix may be complex numbers, or all real parts and then the others.
Outcome geev(Call &C, Job Wanted, int N, Out A, int Lda, Type OfW, Out W, Out V, int Ldv,
             int *Info);
Outcome syevd(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out Work, int WorkSize,
              int *Info);
Outcome syevj(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out Work, int WorkSize,
              int *Info, In Settings);
Outcome syevjBatched(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out Work,
                     int WorkSize, int *Infos, In Settings, int Count);
Outcome sygvd(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out Work, int WorkSize, int *Info);
Outcome sygvj(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out Work, int WorkSize, int *Info, In Settings);

inline int *infoOf(Call &C, int *Info) { return C.integers("info", Info, 1, Write); }

/// Writes the code for a bad argument, if there is one. It comes before the checks that refuse the
/// call, after which nothing runs.
inline void announce(Call C, int *Info, int Code) {
  if (Info && Code != 0)
    C.run([Code, Place = infoOf(C, Info)] { *Place = Code; });
}

/// Announces the first rule that is broken, and refuses the call if that rule says why. Of
/// routines that call one another, the outermost numbers the arguments.
inline void judge(Call &C, int *Info, ArgumentRules Rules) {
  const auto *Broken = std::ranges::find(Rules, false, &ArgumentRule::Holds);
  if (Broken == Rules.end())
    return;
  if (!std::exchange(C.HasNamedBadArgument, true))
    announce(C, Info, -Broken->Position);
  if (Broken->Otherwise)
    C.refuse(Broken->Otherwise);
}

inline Outcome clearInfos(Call &C, int *Infos, int Count) {
  return C.run(
      [Count, All = C.integers("info", Infos, Count, Write)] { std::fill_n(All, Count, 0); });
}

inline void judgeSquare(Call &C, int *Info, Fill Uplo, int N, int Lda) {
  judge(C, Info, {{1, isTriangle(Uplo)}, {2, N >= 0}, {4, spans(Lda, N)}});
}

inline ArgumentRule jobRule(int Position, Job Wanted) {
  return {Position, unsigned{Wanted} <= CUSOLVER_EIG_MODE_VECTOR, "an unknown mode"};
}

inline char letterOf(Job Wanted) { return Wanted == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N'; }

inline Outcome runWithWorkspace(Call &C, const Routine &Which, Arguments Given, int *Info) {
  return C.run(std::bind_front(callWithWorkspace, Which, C.Element, std::move(Given),
                               Arguments{infoOf(C, Info)}));
}

} // namespace waste::solver
