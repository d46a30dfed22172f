// The implementations that headers/cusolverDn.h names, with its parameters. LAPACK gets workspaces
// of our own, so the program's are not used.
#pragma once

#include "devrt/libraries/algebra/Call.h"
#include "devrt/libraries/algebra/Positions.h"
#include "headers/cusolverDn.h"

namespace waste::solver {

using namespace algebra;

using In = const void *;
using Out = void *;
using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Job = cusolverEigMode_t;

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
Outcome geqrf(Call &C, int M, int N, Out A, int Lda, Out Tau, Out Work, int WorkSize, int *Info);
Outcome orgqr(Call &C, int M, int N, int K, Out A, int Lda, In Tau, Out Work, int WorkSize,
              int *Info);
Outcome ormqr(Call &C, cublasSideMode_t Side, Op Trans, int M, int N, int K, In A, int Lda, In Tau,
              Out Other, int Ldc, Out Work, int WorkSize, int *Info);

// Spectra.cpp
Outcome gesvd(Call &C, signed char JobU, signed char JobVT, int M, int N, Out A, int Lda, Out S,
              Out U, int Ldu, Out VT, int Ldvt, Out Work, int WorkSize, Out RealWork, int *Info);
Outcome gesvdj(Call &C, Job Wanted, int IsEconomic, int M, int N, Out A, int Lda, Out S, Out U,
               int Ldu, Out V, int Ldv, Out Work, int WorkSize, int *Info, In Settings);
Outcome gesvdjBatched(Call &C, Job Wanted, int M, int N, Out A, int Lda, Out S, Out U, int Ldu,
                      Out V, int Ldv, Out Work, int WorkSize, int *Infos, In Settings, int Count);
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

} // namespace waste::solver
