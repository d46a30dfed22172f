// Eigenvalues. The Jacobi routines use the same direct method as the others, and those for a range
// find them all first.
#include "devrt/libraries/solver/Routines.h"

WASTE_FORTRAN(Geev, geev)
WASTE_FORTRAN_PAIR(Syevd, syevd, heevd)
WASTE_FORTRAN_PAIR(Sygvd, sygvd, hegvd)

namespace waste::solver {
namespace {

/// Given ends with the eigenvalues. Complex matrices need a real workspace as well.
Outcome runEigensolver(Call &C, const Routine &Which, int N, Arguments Given, int *Info) {
  if (N > 32000)
    return C.unsupported("an order above 32000");
  return C.run([=, Element = C.Element, Info = infoOf(C, Info)] {
    const int RealSize = isComplex(Element) ? 2 * N * N + 5 * N + 1 : 0, IntegerSize = 5 * N + 3;
    std::vector<double> Reals(RealSize);
    std::vector<int> Integers(IntegerSize);
    const Arguments After = {Reals.data(), RealSize, Integers.data(), IntegerSize, Info};
    callWithWorkspace(Which, Element, Given,
                      {After.begin() + (isComplex(Element) ? 0 : 2), After.end()});
  });
}

ArgumentRule problemRule(cusolverEigType_t Problem) {
  return {1, Problem - 1U < CUSOLVER_EIG_TYPE_3, "an unknown type of problem"};
}

/// Moves the chosen eigenvalues and their vectors to the front.
Outcome select(Call &C, const Selection &Chosen, Job Wanted, int N, Out A, int Lda, Out W,
               int *Found) {
  const Type Real = realOf(C.Element);
  return C.run([=, Vectors = C.matrix("A", A, N, N, Lda, Update),
                W = C.array("W", W, N, Update, Real),
                Found = static_cast<int *>(C.result("h_meig", Found, CUDA_R_32I))] {
    std::vector<double> Values(N);
    convert({Values.data(), CUDA_R_64F}, {W, Real}, N);
    auto CountUpTo = [&](double Bound) {
      return std::ranges::count_if(Values, [&](double X) { return X <= Bound; });
    };
    int Begin = 0, End = N;
    if (Chosen.Which == CUSOLVER_EIG_RANGE_I)
      std::tie(Begin, End) = std::pair(Chosen.First - 1, Chosen.Last);
    if (Chosen.Which == CUSOLVER_EIG_RANGE_V)
      std::tie(Begin, End) = std::pair(CountUpTo(Chosen.Above), CountUpTo(Chosen.UpTo));
    *Found = End - Begin;
    convert({W, Real}, {Values.data() + Begin, CUDA_R_64F}, *Found);
    for (int I = 0; I < *Found && Wanted == CUSOLVER_EIG_MODE_VECTOR; ++I)
      convert({Vectors.at(0, I), Vectors.Element}, {Vectors.at(0, Begin + I), Vectors.Element}, N);
  });
}

} // namespace

Outcome syevd(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out, int, int *Info) {
  judge(C, Info, {jobRule(1, Wanted), {2, isTriangle(Uplo)}, {3, N >= 0}, {5, spans(Lda, N)}});
  return runEigensolver(C, fortran::Syevd, N,
                        {letterOf(Wanted), C.letter(Uplo), N,
                         C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                         C.array("W", W, N, Write, realOf(C.Element))},
                        Info);
}

Outcome syevj(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out, int, int *Info,
              In) {
  return syevd(C, Wanted, Uplo, N, A, Lda, W, nullptr, 0, Info);
}

Outcome syevjBatched(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out, int,
                     int *Infos, In, int Count) {
  if (Count <= 0)
    return C.outcome();
  judge(C, Infos, {jobRule(1, Wanted), {2, isTriangle(Uplo)}, {3, N >= 0}, {5, spans(Lda, N)}});
  C.skipIf(N == 0);
  return C.runBatch(Count, [=](Call &Item, int I) {
    return syevd(Item, Wanted, Uplo, N, strided(A, int64_t{Lda} * N, Item.Element)[I], Lda,
                 strided(W, N, realOf(Item.Element))[I], nullptr, 0, Infos + I);
  });
}

Outcome sygvd(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out, int, int *Info) {
  judge(C, Info,
        {problemRule(Problem),
         {3, isTriangle(Uplo)},
         jobRule(2, Wanted),
         {4, N >= 0},
         {6, spans(Lda, N)},
         {8, spans(Ldb, N)}});
  return runEigensolver(C, fortran::Sygvd, N,
                        {static_cast<int>(Problem), letterOf(Wanted), C.letter(Uplo), N,
                         C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                         C.matrix("B", B, N, N, Ldb, Update).Data, Ldb,
                         C.array("W", W, N, Write, realOf(C.Element))},
                        Info);
}

Outcome sygvj(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out, int, int *Info, In) {
  return sygvd(C, Problem, Wanted, Uplo, N, A, Lda, B, Ldb, W, nullptr, 0, Info);
}

Outcome syevdx(Call &C, Job Wanted, Range Which, Fill Uplo, int N, Out A, int Lda, double Above,
               double UpTo, int First, int Last, int *Found, Out W, Out, int, int *Info) {
  const Selection Chosen{Which, Above, UpTo, First, Last};
  judge(C, Info,
        {jobRule(1, Wanted),
         Chosen.kindRule(2),
         {3, isTriangle(Uplo)},
         {4, N >= 0},
         {6, spans(Lda, N)},
         Chosen.boundsRule(7, N)});
  syevd(C, Wanted, Uplo, N, A, Lda, W, nullptr, 0, Info);
  return select(C, Chosen, Wanted, N, A, Lda, W, Found);
}

Outcome sygvdx(Call &C, cusolverEigType_t Problem, Job Wanted, Range Which, Fill Uplo, int N, Out A,
               int Lda, Out B, int Ldb, double Above, double UpTo, int First, int Last, int *Found,
               Out W, Out, int, int *Info) {
  const Selection Chosen{Which, Above, UpTo, First, Last};
  judge(C, Info,
        {problemRule(Problem),
         jobRule(2, Wanted),
         Chosen.kindRule(3),
         {4, isTriangle(Uplo)},
         {5, N >= 0},
         {7, spans(Lda, N)},
         {9, spans(Ldb, N)},
         Chosen.boundsRule(10, N)});
  sygvd(C, Problem, Wanted, Uplo, N, A, Lda, B, Ldb, W, nullptr, 0, Info);
  return select(C, Chosen, Wanted, N, A, Lda, W, Found);
}

Outcome geev(Call &C, Job Wanted, int N, Out A, int Lda, Type OfW, Out W, Out V, int Ldv,
             int *Info) {
  judge(C, nullptr, {jobRule(0, Wanted)});
  const Type Element = C.Element, Real = realOf(Element);
  C.require(isNative(OfW) && realOf(OfW) == Real && (isComplex(OfW) || !isComplex(Element)),
            "eigenvalues of a type that does not suit its matrix");
  const bool HasVectors = Wanted == CUSOLVER_EIG_MODE_VECTOR;
  return C.run([=, A = C.matrix("A", A, N, N, Lda, Update).Data,
                W = C.array("W", W, 2 * int64_t{N}, Write, Real),
                V = HasVectors ? C.matrix("VR", V, N, N, Ldv, Write).Data : nullptr,
                Info = infoOf(C, Info)] {
    std::vector<double> Room(2 * size_t(N) + 1);
    const Matrix Parts{Room.data(), Real, N, 2, N};
    Arguments Given = {'N', letterOf(Wanted),    N, A, Lda, Parts.Data, Parts.at(0, 1), V, 1,
                       V,   HasVectors ? Ldv : 1};
    if (isComplex(Element)) {
      Given[5] = W;
      Given.erase(Given.begin() + 6);
      return callWithWorkspace(fortran::Geev, Element, Given, {Room.data(), Info});
    }
    callWithWorkspace(fortran::Geev, Element, Given, {Info});
    isComplex(OfW) ? copyAdjoint({W, Real, 2, N, 2}, Parts) : convert({W, Real, N, 2, N}, Parts);
  });
}

} // namespace waste::solver
