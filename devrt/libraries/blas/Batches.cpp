// Routines for many small matrices, other than the general product.
#include "devrt/libraries/algebra/Lu.h"
#include "devrt/libraries/algebra/Positions.h"
#include "devrt/libraries/blas/Routines.h"

WASTE_FORTRAN(Getri, getri)
WASTE_FORTRAN(Geqrf, geqrf)
WASTE_FORTRAN(Gels, gels)

namespace waste::blas {
namespace {

Outcome gemvEach(Call &C, Op Trans, int M, int N, In Alpha, Batch A, int Lda, Batch X, int IncX,
                 In Beta, Batch Y, int IncY, int Count) {
  return C.runBatch(
      Count, [=, Alpha = C.keep("alpha", Alpha), Beta = C.keep("beta", Beta)](Call &Item, int I) {
        return gemv(Item, Trans, M, N, Alpha.address(), A[I], Lda, X[I], IncX, Beta.address(), Y[I],
                    IncY);
      });
}

/// An item's part of an array that the program may leave out.
int *partOf(Call &Item, const char *Name, const int *All, int Index, int Size, Use How) {
  return All ? Item.integers(Name, All + int64_t{Index} * Size, Size, How) : nullptr;
}

/// Some routines also tell the host which argument was bad.
void tell(int *Info, ArgumentRules Rules) {
  if (Info)
    *Info = -firstBroken(Rules);
}

Outcome invertEach(Call &C, bool AreFactored, int N, In A, int Lda, const int *Pivots, In Inverses,
                   int Ldc, int *Infos, int Count) {
  if (N == 0 && Count >= 0)
    return C.outcome();
  return C.runBatch(Count, [=, Given = C.addresses("Aarray", A, Count),
                            Wanted = C.addresses("Carray", Inverses, Count)](Call &Item, int I) {
    const Matrix From = Item.matrix("A", Given[I], N, N, Lda, Read),
                 To = Item.matrix("C", Wanted[I], N, N, Ldc, Write);
    return Item.run([=, Rows = partOf(Item, "PivotArray", Pivots, I, N, Read),
                     Info = Item.integers("infoArray", Infos + I, 1, Write)] {
      convert(To, From);
      std::vector<int> Exchanges = pivotsOrIdentity(Rows, N);
      if (!AreFactored)
        factorLu(To, Exchanges.data());
      callWithWorkspace(fortran::Getri, To.Element, {N, To.Data, Ldc, Exchanges.data()}, {Info});
    });
  });
}

} // namespace

Outcome gemvBatched(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, In X, int IncX,
                    In Beta, In Y, int IncY, int Count) {
  return gemvEach(C, Trans, M, N, Alpha, C.addresses("Aarray", A, Count), Lda,
                  C.addresses("xarray", X, Count), IncX, Beta, C.addresses("yarray", Y, Count),
                  IncY, Count);
}

Outcome gemvStrided(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, int64_t StrideA, In X,
                    int IncX, int64_t StrideX, In Beta, Out Y, int IncY, int64_t StrideY,
                    int Count) {
  return gemvEach(C, Trans, M, N, Alpha, strided(A, StrideA, C.Element), Lda,
                  strided(X, StrideX, C.Element), IncX, Beta, strided(Y, StrideY, C.Element), IncY,
                  Count);
}

Outcome trsmBatched(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha,
                    In A, int Lda, In B, int Ldb, int Count) {
  return C.runBatch(Count,
                    [=, Alpha = C.keep("alpha", Alpha), Triangles = C.addresses("Aarray", A, Count),
                     Sides = C.addresses("Barray", B, Count)](Call &Item, int I) {
                      return trsm(Item, Where, Uplo, Trans, Unit, M, N, Alpha.address(),
                                  Triangles[I], Lda, Sides[I], Ldb);
                    });
}

Outcome getrfBatched(Call &C, int N, In A, int Lda, int *Pivots, int *Infos, int Count) {
  C.skipIf(N == 0);
  return C.runBatch(Count, [=, All = C.addresses("Aarray", A, Count)](Call &Item, int I) {
    return Item.run([Factors = Item.matrix("A", All[I], N, N, Lda, Update),
                     Rows = partOf(Item, "PivotArray", Pivots, I, N, Write),
                     Info = partOf(Item, "infoArray", Infos, I, 1, Write)] {
      const int FirstZero =
          (isComplex(Factors.Element) ? factorLuByModulus : factorLu)(Factors, Rows);
      if (Info)
        *Info = FirstZero;
    });
  });
}

Outcome getrsBatched(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int *Pivots, In B,
                     int Ldb, int *Info, int Count) {
  auto Solve = [=, Letter = C.letter(Trans), AllFactors = C.addresses("Aarray", A, Count),
                AllSides = C.addresses("Barray", B, Count)](Call &Item, int I) {
    return Item.run(std::bind_front(solveLu, Letter,
                                    Item.matrix("A", AllFactors[I], N, N, Lda, Read),
                                    partOf(Item, "devIpiv", Pivots, I, N, Read),
                                    Item.matrix("B", AllSides[I], N, Sides, Ldb, Update)));
  };
  tell(Info, {{1, static_cast<unsigned>(Trans) <= CUBLAS_OP_C},
              {2, N >= 0},
              {3, Sides >= 0},
              {5, spans(Lda, N)},
              {8, spans(Ldb, N)}});
  return C.runBatch(Count, Solve);
}

Outcome getriBatched(Call &C, int N, In A, int Lda, const int *Pivots, In Inverses, int Ldc,
                     int *Infos, int Count) {
  return invertEach(C, /*AreFactored=*/true, N, A, Lda, Pivots, Inverses, Ldc, Infos, Count);
}

Outcome matinvBatched(Call &C, int N, In A, int Lda, In Inverses, int Ldc, int *Infos, int Count) {
  C.require(N <= 32, "an order above 32");
  return invertEach(C, /*AreFactored=*/false, N, A, Lda, nullptr, Inverses, Ldc, Infos, Count);
}

Outcome geqrfBatched(Call &C, int M, int N, In A, int Lda, In Taus, int *Info, int Count) {
  auto Factor = [=, All = C.addresses("Aarray", A, Count),
                 Scales = C.addresses("TauArray", Taus, Count)](Call &Item, int I) {
    return Item.run([=, Factors = Item.matrix("A", All[I], M, N, Lda, Update),
                     Tau = Item.array("tau", Scales[I], std::min(M, N), Write)] {
      int Ignored = 0;
      callWithWorkspace(fortran::Geqrf, Factors.Element, {M, N, Factors.Data, Lda, Tau},
                        {&Ignored});
    });
  };
  tell(Info, {{1, M >= 0}, {2, N >= 0}, {4, spans(Lda, M)}, {7, Count >= 0}});
  return C.runBatch(Count, Factor);
}

Outcome gelsBatched(Call &C, Op Trans, int M, int N, int Sides, In A, int Lda, In B, int Ldb,
                    int *Info, int *Infos, int Count) {
  // These are the numbers that cuBLAS gives, though they are not in the order of the parameters.
  const ArgumentRules Rules = {{1, M >= 0},        {2, Sides >= 0},    {3, N >= 0},
                               {5, spans(Lda, M)}, {7, spans(Ldb, M)}, {8, Count >= 0}};
  tell(Info, Rules);
  C.require(firstBroken(Rules) == 0, "a negative size, or a leading dimension below m");
  if (M == 0 || N == 0 || Sides == 0 || Count == 0)
    return C.outcome();
  if (Trans != CUBLAS_OP_N || M < N)
    return C.unsupported("a transposed or underdetermined system");
  auto Solve = [=, All = C.addresses("Aarray", A, Count),
                AllSides = C.addresses("Carray", B, Count)](Call &Item, int I) {
    return Item.run([=, System = Item.matrix("A", All[I], M, N, Lda, Update),
                     Right = Item.matrix("C", AllSides[I], M, Sides, Ldb, Update),
                     Own = partOf(Item, "devInfoArray", Infos, I, 1, Write)] {
      int Ignored = 0;
      callWithWorkspace(fortran::Gels, System.Element,
                        {'N', M, N, Sides, System.Data, Lda, Right.Data, Ldb},
                        {Own ? Own : &Ignored});
    });
  };
  return C.runBatch(Count, Solve);
}

} // namespace waste::blas
