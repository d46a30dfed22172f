// The general product, in any types, alone or in batches. Narrow types are widened for BLAS.
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/blas/Arithmetic.h"
#include "devrt/libraries/blas/Routines.h"

#include <algorithm>
#include <cstdio>

WASTE_FORTRAN(Gemm, gemm)

namespace waste::blas {
namespace {

/// All but the addresses.
struct Product {
  Op TransA, TransB;
  int M, N, K;
  int Lda, Ldb, Ldc;
  Type OfA, OfB, OfC;
  cublasComputeType_t Compute;
  cublasGemmAlgo_t Algorithm = CUBLAS_GEMM_DEFAULT;
};

Product ofOneType(const Call &C, Op TransA, Op TransB, int M, int N, int K, int Lda, int Ldb,
                  int Ldc) {
  return {TransA,    TransB,    M,         N,
          K,         Lda,       Ldb,       Ldc,
          C.Element, C.Element, C.Element, static_cast<cublasComputeType_t>(C.Element)};
}

/// Prints the line on stdout with which BLAS, and cuBLAS after it, refuses a product.
void announceBadArgument(const Call &C, const Product &P, int Count) {
  auto IsShort = [](int Ld, int Rows) { return Ld < std::max(Rows, 1); };
  const std::pair<int, bool> Faults[] = {{1, unsigned{P.TransA} > CUBLAS_OP_C},
                                         {2, unsigned{P.TransB} > CUBLAS_OP_C},
                                         {3, P.M < 0},
                                         {4, P.N < 0},
                                         {5, P.K < 0},
                                         {8, IsShort(P.Lda, P.TransA == CUBLAS_OP_N ? P.M : P.K)},
                                         {10, IsShort(P.Ldb, P.TransB == CUBLAS_OP_N ? P.K : P.N)},
                                         {13, IsShort(P.Ldc, P.M)},
                                         {14, Count < 0}};
  const auto *const First = std::ranges::find(Faults, true, &std::pair<int, bool>::second);
  if (First == std::end(Faults))
    return;
  std::string Name = C.Name + std::strlen("cublas");
  if (Name.substr(1) == "gemm")
    Name.replace(1, Name.npos, "GEMM ");
  std::printf(" ** On entry to %s parameter number %d had an illegal value\n", Name.c_str(),
              First->first);
}

bool isKnown(cublasGemmAlgo_t Algorithm) {
  return (Algorithm >= CUBLAS_GEMM_DEFAULT && Algorithm <= CUBLAS_GEMM_ALGO23) ||
         (Algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
          Algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
         Algorithm == CUBLAS_GEMM_AUTOTUNE;
}

/// Nothing if the product is refused or empty. Also makes the type of the scalars the call's own.
std::optional<Arithmetic> prepare(Call &C, const Product &P, int Count = 1) {
  if (P.OfA != P.OfB)
    C.unsupported("A and B of different types");
  else
    announceBadArgument(C, P, Count);
  // Sizes are judged before the other types.
  Call Trial = C;
  Trial.skipIf(true);
  Trial.letter(P.TransA), Trial.letter(P.TransB);
  operated(Trial, "A", nullptr, P.TransA, P.M, P.K, P.Lda);
  operated(Trial, "B", nullptr, P.TransB, P.K, P.N, P.Ldb);
  Trial.matrix("C", nullptr, P.M, P.N, P.Ldc, Update);
  Trial.require(isKnown(P.Algorithm), "an unknown algorithm");
  if (Trial.isRefused() || P.M == 0 || P.N == 0) {
    C = Trial;
    return std::nullopt;
  }
  const auto Chosen = arithmeticFor(P.Compute, P.OfA, P.OfB, P.OfC);
  if (!Chosen || P.OfC == CUDA_R_8I || isFp8(P.OfA))
    C.unsupported("this combination of types");
  else if (P.OfC == CUDA_R_32I &&
           !suitsIntegerUnits(P.TransA, P.TransB, {P.M, P.N, P.K}, P.Lda, P.Ldb))
    C.unsupported("bytes whose sizes are not multiples of 4");
  else
    C.Element = Chosen->Scalar;
  return C.isRefused() ? std::nullopt : Chosen;
}

Outcome multiply(Call &C, const Product &P, Arithmetic Types, In Alpha, In A, In B, In Beta,
                 Out Result) {
  const char TransA = C.letter(P.TransA), TransB = C.letter(P.TransB);
  const Argument Scale = C.scalar("alpha", Alpha);
  const int K = C.isZeroOnHost(Scale, Types.Scalar) ? 0 : P.K;
  const Matrix Left = operated(C, "A", A, P.TransA, P.M, K, P.Lda, P.OfA);
  const Matrix Right = operated(C, "B", B, P.TransB, K, P.N, P.Ldb, P.OfB);
  const Matrix Sum = C.matrix("C", Result, P.M, P.N, P.Ldc, Update, P.OfC);
  return C.run([=, Beta = C.scalar("beta", Beta)] {
    const Argument Kept = widenedScalar(Beta, Types.Scalar, Types.Work);
    const Widened X(Left, Types.Work), Y(Right, Types.Work),
        Z(Sum, Types.Work, !Kept.isZero(Types.Work));
    fortran::Gemm(Types.Work,
                  {TransA, TransB, P.M, P.N, K, widenedScalar(Scale, Types.Scalar, Types.Work),
                   X.Data, X.Ld, Y.Data, Y.Ld, Kept, Z.Data, Z.Ld});
    Z.storeTo(Sum);
  });
}

Outcome multiplyOnce(Call &C, const Product &P, In Alpha, In A, In B, In Beta, Out Result) {
  const std::optional<Arithmetic> Types = prepare(C, P);
  return Types ? multiply(C, P, *Types, Alpha, A, B, Beta, Result) : C.outcome();
}

Outcome multiplyEach(Call &C, const Product &P, int Count, In Alpha, Batch A, Batch B, In Beta,
                     Batch Results) {
  const std::optional<Arithmetic> Types = prepare(C, P, Count);
  if (!Types)
    return C.outcome();
  return C.runBatch(
      Count, [=, Alpha = C.keep("alpha", Alpha), Beta = C.keep("beta", Beta)](Call &Item, int I) {
        return multiply(Item, P, *Types, Alpha.address(), A[I], B[I], Beta.address(), Results[I]);
      });
}

Outcome multiplyListed(Call &C, const Product &P, int Count, In Alpha, In A, In B, In Beta,
                       In Results) {
  return multiplyEach(C, P, Count, Alpha, C.addresses("Aarray", A, Count),
                      C.addresses("Barray", B, Count), Beta, C.addresses("Carray", Results, Count));
}

} // namespace

Outcome gemm(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda, In B,
             int Ldb, In Beta, Out Result, int Ldc) {
  return multiplyOnce(C, ofOneType(C, TransA, TransB, M, N, K, Lda, Ldb, Ldc), Alpha, A, B, Beta,
                      Result);
}

Outcome gemmOfMixed(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                    int Lda, In B, Type OfB, int Ldb, In Beta, Out Result, Type OfC, int Ldc) {
  return multiplyOnce(C,
                      {TransA, TransB, M, N, K, Lda, Ldb, Ldc, OfA, OfB, OfC, CUBLAS_COMPUTE_32F},
                      Alpha, A, B, Beta, Result);
}

Outcome gemmEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
               int Lda, In B, Type OfB, int Ldb, In Beta, Out Result, Type OfC, int Ldc,
               cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm) {
  return multiplyOnce(C,
                      {TransA, TransB, M, N, K, Lda, Ldb, Ldc, OfA, OfB, OfC, Compute, Algorithm},
                      Alpha, A, B, Beta, Result);
}

Outcome gemmBatched(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda,
                    In B, int Ldb, In Beta, In Result, int Ldc, int Count) {
  return multiplyListed(C, ofOneType(C, TransA, TransB, M, N, K, Lda, Ldb, Ldc), Count, Alpha, A, B,
                        Beta, Result);
}

Outcome gemmBatchedEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                      int Lda, In B, Type OfB, int Ldb, In Beta, In Result, Type OfC, int Ldc,
                      int Count, cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm) {
  return multiplyListed(C,
                        {TransA, TransB, M, N, K, Lda, Ldb, Ldc, OfA, OfB, OfC, Compute, Algorithm},
                        Count, Alpha, A, B, Beta, Result);
}

Outcome gemmStrided(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, int Lda,
                    int64_t StrideA, In B, int Ldb, int64_t StrideB, In Beta, Out Result, int Ldc,
                    int64_t StrideC, int Count) {
  return multiplyEach(C, ofOneType(C, TransA, TransB, M, N, K, Lda, Ldb, Ldc), Count, Alpha,
                      strided(A, StrideA, C.Element), strided(B, StrideB, C.Element), Beta,
                      strided(Result, StrideC, C.Element));
}

Outcome gemmStridedEx(Call &C, Op TransA, Op TransB, int M, int N, int K, In Alpha, In A, Type OfA,
                      int Lda, int64_t StrideA, In B, Type OfB, int Ldb, int64_t StrideB, In Beta,
                      Out Result, Type OfC, int Ldc, int64_t StrideC, int Count,
                      cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm) {
  return multiplyEach(
      C, {TransA, TransB, M, N, K, Lda, Ldb, Ldc, OfA, OfB, OfC, Compute, Algorithm}, Count, Alpha,
      strided(A, StrideA, OfA), strided(B, StrideB, OfB), Beta, strided(Result, StrideC, OfC));
}

Outcome gemmGrouped(Call &C, const Op *TransA, const Op *TransB, Sizes M, Sizes N, Sizes K,
                    In Alphas, In A, Sizes Lda, In B, Sizes Ldb, In Betas, In Results, Sizes Ldc,
                    int Groups, Sizes Counts) {
  return gemmGroupedEx(C, TransA, TransB, M, N, K, Alphas, A, C.Element, Lda, B, C.Element, Ldb,
                       Betas, Results, C.Element, Ldc, Groups, Counts,
                       static_cast<cublasComputeType_t>(C.Element));
}

Outcome gemmGroupedEx(Call &C, const Op *TransA, const Op *TransB, Sizes M, Sizes N, Sizes K,
                      In Alphas, In A, Type OfA, Sizes Lda, In B, Type OfB, Sizes Ldb, In Betas,
                      In Results, Type OfC, Sizes Ldc, int Groups, Sizes Counts,
                      cublasComputeType_t Compute) {
  if (C.ScalarsAreOnDevice)
    C.unsupported("scalars on the device");
  C.require(Groups >= 0, "a negative number of groups");
  bool AreOnHost = libraries::isOnHost(TransA) && libraries::isOnHost(TransB);
  for (const Sizes Each : {M, N, K, Lda, Ldb, Ldc, Counts})
    AreOnHost &= libraries::isOnHost(Each.Narrow ? In(Each.Narrow) : Each.Wide);
  C.require(AreOnHost || Groups == 0, "an array of sizes or operations that the host cannot read");
  // No group runs unless all are sound.
  for (const bool IsTrial : {true, false}) {
    for (int64_t Group = 0, First = 0; Group < Groups && !C.isRefused(); ++Group) {
      Call Own = C;
      Own.skipIf(IsTrial);
      auto At = [&](Sizes All) {
        return All.Narrow ? All.Narrow[Group] : narrowed(Own, All.Wide[Group]);
      };
      auto ListOf = [&](In All) { return static_cast<const In *>(All) + First; };
      const Product P{TransA[Group], TransB[Group], At(M), At(N), At(K), At(Lda),
                      At(Ldb),       At(Ldc),       OfA,   OfB,   OfC,   Compute};
      const Type Scalar = arithmeticFor(Compute, OfA, OfB, OfC).value_or(Arithmetic{}).Scalar;
      Own.require(At(Counts) >= 0, "a negative batch size");
      if (const Outcome Result =
              multiplyListed(Own, P, At(Counts), strided(Alphas, 1, Scalar)[Group], ListOf(A),
                             ListOf(B), strided(Betas, 1, Scalar)[Group], ListOf(Results));
          Result != Outcome::Done)
        return Result;
      First += At(Counts);
    }
  }
  return C.outcome();
}

} // namespace waste::blas
