// Singular values and the eigenvalues of symmetric matrices. The Jacobi routines use the same
// direct methods as the others.
#include "devrt/libraries/solver/Routines.h"

WASTE_FORTRAN(Gesvd, gesvd)
WASTE_FORTRAN_PAIR(Syevd, syevd, heevd)
WASTE_FORTRAN_PAIR(Sygvd, sygvd, hegvd)

namespace waste::solver {
namespace {

char letterOf(Call &C, Job Wanted) {
  C.require(unsigned{Wanted} <= CUSOLVER_EIG_MODE_VECTOR, "an unknown mode");
  return Wanted == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N';
}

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

void decompose(char JobU, char JobVT, const Matrix &A, Out S, const Matrix &U, const Matrix &VT,
               int *Info) {
  std::vector<double> Reals(5 * std::min(A.Rows, A.Columns) + 1);
  callWithWorkspace(fortran::Gesvd, A.Element,
                    {JobU, JobVT, A.Rows, A.Columns, A.Data, A.Ld, S, U.Data, std::max(U.Ld, 1),
                     VT.Data, std::max(VT.Ld, 1)},
                    isComplex(A.Element) ? Arguments{Reals.data(), Info} : Arguments{Info});
}

} // namespace

Outcome gesvd(Call &C, signed char JobU, signed char JobVT, int M, int N, Out A, int Lda, Out S,
              Out U, int Ldu, Out VT, int Ldvt, Out, int, Out, int *Info) {
  announce(C, Info, -firstBroken({{3, M >= 0}, {4, N >= 0}, {6, spans(Lda, M)}}));
  constexpr std::string_view Jobs = "ASON";
  C.require(Jobs.find(JobU) != Jobs.npos && Jobs.find(JobVT) != Jobs.npos &&
                (JobU != 'O' || JobVT != 'O'),
            "jobs that are not among A, S, O and N");
  C.require(M >= N, "fewer rows than columns");
  const Matrix Left =
      JobU == 'A' || JobU == 'S' ? C.matrix("U", U, M, JobU == 'A' ? M : N, Ldu, Write) : Matrix{};
  const Matrix Right =
      JobVT == 'A' || JobVT == 'S' ? C.matrix("VT", VT, N, N, Ldvt, Write) : Matrix{};
  return C.run(std::bind_front(decompose, JobU, JobVT, C.matrix("A", A, M, N, Lda, Update),
                               C.array("S", S, N, Write, realOf(C.Element)), Left, Right,
                               infoOf(C, Info)));
}

/// Unlike gesvd, this gives V itself.
Outcome gesvdj(Call &C, Job Wanted, int IsEconomic, int M, int N, Out A, int Lda, Out S, Out U,
               int Ldu, Out V, int Ldv, Out, int, int *Info, In) {
  const char Letter = letterOf(C, Wanted) == 'N' ? 'N' : IsEconomic ? 'S' : 'A';
  const int Rank = std::min(M, N);
  const Matrix Left =
      Letter != 'N' ? C.matrix("U", U, M, IsEconomic ? Rank : M, Ldu, Write) : Matrix{};
  const Matrix Right =
      Letter != 'N' ? C.matrix("V", V, N, IsEconomic ? Rank : N, Ldv, Write) : Matrix{};
  return C.run([=, Given = C.matrix("A", A, M, N, Lda, Update),
                Values = C.array("S", S, Rank, Write, realOf(C.Element)), Info = infoOf(C, Info)] {
    withType(Given.Element, [&]<class Number>(Number) {
      std::vector<Number> Adjoint(size_t(Right.Rows) * Right.Columns);
      decompose(Letter, Letter, Given, Values, Left,
                {Adjoint.data(), Given.Element, Right.Columns, N, Right.Columns}, Info);
      for (size_t I = 0; I < Adjoint.size(); ++I)
        *static_cast<Number *>(Right.at(I / Right.Columns, I % Right.Columns)) =
            conjugate(Adjoint[I]);
    });
  });
}

Outcome gesvdjBatched(Call &C, Job Wanted, int M, int N, Out A, int Lda, Out S, Out U, int Ldu,
                      Out V, int Ldv, Out, int, int *Infos, In, int Count) {
  return C.runBatch(Count, [=](Call &Item, int I) {
    auto Nth = [&](Out First, int64_t Ld, int Columns) {
      return strided(First, Ld * Columns, Item.Element)[I];
    };
    return gesvdj(Item, Wanted, /*IsEconomic=*/0, M, N, Nth(A, Lda, N), Lda,
                  strided(S, std::min(M, N), realOf(Item.Element))[I], Nth(U, Ldu, M), Ldu,
                  Nth(V, Ldv, N), Ldv, nullptr, 0, Infos + I, nullptr);
  });
}

Outcome syevd(Call &C, Job Wanted, Fill Uplo, int N, Out A, int Lda, Out W, Out, int, int *Info) {
  announce(C, Info,
           -firstBroken({{1, static_cast<unsigned>(Wanted) <= CUSOLVER_EIG_MODE_VECTOR},
                         {2, isTriangle(Uplo)},
                         {3, N >= 0},
                         {5, spans(Lda, N)}}));
  return runEigensolver(C, fortran::Syevd, N,
                        {letterOf(C, Wanted), C.letter(Uplo), N,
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
  return C.runBatch(Count, [=](Call &Item, int I) {
    return syevd(Item, Wanted, Uplo, N, strided(A, int64_t{Lda} * N, Item.Element)[I], Lda,
                 strided(W, N, realOf(Item.Element))[I], nullptr, 0, Infos + I);
  });
}

Outcome sygvd(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out, int, int *Info) {
  C.require(Problem - 1U < CUSOLVER_EIG_TYPE_3, "an unknown type of problem");
  return runEigensolver(C, fortran::Sygvd, N,
                        {static_cast<int>(Problem), letterOf(C, Wanted), C.letter(Uplo), N,
                         C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                         C.matrix("B", B, N, N, Ldb, Update).Data, Ldb,
                         C.array("W", W, N, Write, realOf(C.Element))},
                        Info);
}

Outcome sygvj(Call &C, cusolverEigType_t Problem, Job Wanted, Fill Uplo, int N, Out A, int Lda,
              Out B, int Ldb, Out W, Out, int, int *Info, In) {
  return sygvd(C, Problem, Wanted, Uplo, N, A, Lda, B, Ldb, W, nullptr, 0, Info);
}

} // namespace waste::solver
