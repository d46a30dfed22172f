// The implementations that headers/waste/blas/routines.h names, with its parameters.
#pragma once

#include "devrt/libraries/algebra/Call.h"

namespace waste::blas {

using namespace algebra;

using In = const void *;
using Out = void *;
using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diag = cublasDiagType_t;

/// Where a position in a vector goes.
struct Position {
  Position(int *Address) : Address(Address) {}
  Position(int64_t *Address) : Address(Address), IsWide(true) {}

  Out Address;
  bool IsWide = false;
};

/// An array in the host's memory, with a size for each group of products.
struct Sizes {
  Sizes(const int *Narrow) : Narrow(Narrow) {}
  Sizes(const int64_t *Wide) : Wide(Wide) {}

  const int *Narrow = nullptr;
  const int64_t *Wide = nullptr;
};

// Level1.cpp
Outcome axpy(Call &C, int N, In Alpha, In X, int IncX, Out Y, int IncY);
Outcome scal(Call &C, int N, In Alpha, Out X, int IncX);
Outcome copy(Call &C, int N, In X, int IncX, Out Y, int IncY);
Outcome swap(Call &C, int N, Out X, int IncX, Out Y, int IncY);
Outcome rot(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine);
Outcome rotg(Call &C, Out A, Out B, Out Cosine, Out Sine);
Outcome rotm(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Parameters);
Outcome rotmg(Call &C, Out D1, Out D2, Out X1, In Y1, Out Parameters);
Outcome dotu(Call &C, int N, In X, int IncX, In Y, int IncY, Out Result);
Outcome nrm2(Call &C, int N, In X, int IncX, Out Result);
Outcome iamax(Call &C, int N, In X, int IncX, Position Result);
Outcome dotuEx(Call &C, int N, In X, Type OfX, int IncX, In Y, Type OfY, int IncY, Out Result,
               Type OfResult, Type Work);
Outcome nrm2Ex(Call &C, int N, In X, Type OfX, int IncX, Out Result, Type OfResult, Type Work);
Outcome scalEx(Call &C, int N, In Alpha, Type OfAlpha, Out X, Type OfX, int IncX, Type Work);
Outcome axpyEx(Call &C, int N, In Alpha, Type OfAlpha, In X, Type OfX, int IncX, Out Y, Type OfY,
               int IncY, Type Work);
Outcome rotEx(Call &C, int N, Out X, Type OfX, int IncX, Out Y, Type OfY, int IncY, In Cosine,
              In Sine, Type OfAngle, Type Work);
Outcome copyEx(Call &C, int N, In X, Type OfX, int IncX, Out Y, Type OfY, int IncY);
Outcome swapEx(Call &C, int N, Out X, Type OfX, int IncX, Out Y, Type OfY, int IncY);
Outcome iamaxEx(Call &C, int N, In X, Type OfX, int IncX, Position Result);
decltype(iamaxEx) iaminEx;
decltype(nrm2Ex) asumEx;
decltype(scal) scalByReal;
decltype(rot) rotByReal;
decltype(dotu) dotc;
decltype(nrm2) asum;
decltype(iamax) iamin;
decltype(dotuEx) dotcEx;

// Level2.cpp
Outcome gemv(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, In X, int IncX, In Beta,
             Out Y, int IncY);
Outcome gbmv(Call &C, Op Trans, int M, int N, int Below, int Above, In Alpha, In A, int Lda, In X,
             int IncX, In Beta, Out Y, int IncY);
Outcome symv(Call &C, Fill Uplo, int N, In Alpha, In A, int Lda, In X, int IncX, In Beta, Out Y,
             int IncY);
Outcome hbmv(Call &C, Fill Uplo, int N, int K, In Alpha, In A, int Lda, In X, int IncX, In Beta,
             Out Y, int IncY);
Outcome hpmv(Call &C, Fill Uplo, int N, In Alpha, In A, In X, int IncX, In Beta, Out Y, int IncY);
Outcome trmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, int Lda, Out X, int IncX);
Outcome tbmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, int K, In A, int Lda, Out X, int IncX);
Outcome tpmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, Out X, int IncX);
Outcome geru(Call &C, int M, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda);
Outcome syr(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, Out A, int Lda);
Outcome syr2(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda);
Outcome hpr(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, Out A);
Outcome hpr2(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A);
Outcome tpttr(Call &C, Fill Uplo, int N, In Packed, Out A, int Lda);
Outcome trttp(Call &C, Fill Uplo, int N, In A, int Lda, Out Packed);
decltype(symv) hemv;
decltype(trmv) trsv;
decltype(tbmv) tbsv;
decltype(tpmv) tpsv;
decltype(geru) gerc;
decltype(syr) her;
decltype(syr2) her2;

// Level3.cpp
Outcome symm(Call &C, Side Where, Fill Uplo, int M, int N, In Alpha, In A, int Lda, In B, int Ldb,
             In Beta, Out Result, int Ldc);
Outcome syrk(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In Beta,
             Out Result, int Ldc);
Outcome syr2k(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In B, int Ldb,
              In Beta, Out Result, int Ldc);
Outcome trsm(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha, In A,
             int Lda, Out B, int Ldb);
Outcome trmm(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha, In A,
             int Lda, In B, int Ldb, Out Result, int Ldc);
Outcome geam(Call &C, Op TransA, Op TransB, int M, int N, In Alpha, In A, int Lda, In Beta, In B,
             int Ldb, Out Result, int Ldc);
Outcome dgmm(Call &C, Side Where, int M, int N, In A, int Lda, In X, int IncX, Out Result, int Ldc);
decltype(symm) hemm;
decltype(syrk) herk;
decltype(syr2k) her2k, syrkx, herkx;
decltype(trsm) trmmInPlace;
/// Some kernels of OpenBLAS take a beta that is NaN for 0, which this mends. The sum is a triangle
/// if Part is 'L' or 'U'.
void spreadNan(const Argument &Beta, Type OfBeta, const Matrix &Sum, char Part = 'A');
/// Runs a routine whose arguments go on with beta, the sum that it scales, and Step.
Outcome addToScaled(Call &C, const Routine &Which, Arguments Before, const Argument &Beta,
                    Type OfBeta, const Matrix &Sum, int Step, char Part = 'A');

// Gemm.cpp
Outcome gemm(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda, In B,
             int Ldb, In Beta, Out Result, int Ldc);
Outcome gemmOfMixed(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                    int Lda, In B, Type OfB, int Ldb, In Beta, Out Result, Type OfC, int Ldc);
Outcome gemmEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
               int Lda, In B, Type OfB, int Ldb, In Beta, Out Result, Type OfC, int Ldc,
               cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm);
Outcome gemmBatched(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda,
                    In B, int Ldb, In Beta, In Result, int Ldc, int Count);
Outcome gemmStrided(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda,
                    int64_t StrideA, In B, int Ldb, int64_t StrideB, In Beta, Out Result, int Ldc,
                    int64_t StrideC, int Count);
Outcome gemmBatchedEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                      int Lda, In B, Type OfB, int Ldb, In Beta, In Result, Type OfC, int Ldc,
                      int Count, cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm);
Outcome gemmStridedEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                      int Lda, int64_t StrideA, In B, Type OfB, int Ldb, int64_t StrideB, In Beta,
                      Out Result, Type OfC, int Ldc, int64_t StrideC, int Count,
                      cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm);
Outcome gemmGrouped(Call &C, const Op *TransA, const Op *TransB, Sizes M, Sizes N, Sizes K,
                    In Alphas, In A, Sizes Lda, In B, Sizes Ldb, In Betas, In Results, Sizes Ldc,
                    int Groups, Sizes Counts);
Outcome gemmGroupedEx(Call &C, const Op *TransA, const Op *TransB, Sizes M, Sizes N, Sizes K,
                      In Alphas, In A, Type OfA, Sizes Lda, In B, Type OfB, Sizes Ldb, In Betas,
                      In Results, Type OfC, Sizes Ldc, int Groups, Sizes Counts,
                      cublasComputeType_t Compute);

// Batches.cpp
Outcome gemvBatched(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, In X, int IncX,
                    In Beta, In Y, int IncY, int Count);
Outcome gemvStrided(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, int64_t StrideA, In X,
                    int IncX, int64_t StrideX, In Beta, Out Y, int IncY, int64_t StrideY,
                    int Count);
Outcome trsmBatched(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha,
                    In A, int Lda, In B, int Ldb, int Count);
Outcome getrfBatched(Call &C, int N, In A, int Lda, int *Pivots, int *Infos, int Count);
Outcome getrsBatched(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int *Pivots, In B,
                     int Ldb, int *Info, int Count);
Outcome getriBatched(Call &C, int N, In A, int Lda, const int *Pivots, In Inverses, int Ldc,
                     int *Infos, int Count);
Outcome matinvBatched(Call &C, int N, In A, int Lda, In Inverses, int Ldc, int *Infos, int Count);
Outcome geqrfBatched(Call &C, int M, int N, In A, int Lda, In Taus, int *Info, int Count);
Outcome gelsBatched(Call &C, Op Trans, int M, int N, int Sides, In A, int Lda, In B, int Ldb,
                    int *Info, int *Infos, int Count);

/// The operand whose operation has these rows and columns.
inline Matrix operated(Call &C, const char *Name, In Address, Op Trans, int Rows, int Columns,
                       int Ld, std::optional<Type> Of = {}) {
  return Trans == CUBLAS_OP_N ? C.matrix(Name, Address, Rows, Columns, Ld, Read, Of)
                              : C.matrix(Name, Address, Columns, Rows, Ld, Read, Of);
}

} // namespace waste::blas
