// Singular values. The Jacobi, polar and approximate routines use the same direct method.
#include "devrt/libraries/solver/Routines.h"

#include <numeric>

WASTE_FORTRAN(Gesvd, gesvd)

namespace waste::solver {
namespace {

void decompose(char JobU, char JobVT, const Matrix &A, Out S, const Matrix &U, const Matrix &VT,
               int *Info) {
  std::vector<double> Reals(5 * std::min(A.Rows, A.Columns) + 1);
  callWithWorkspace(fortran::Gesvd, A.Element,
                    {JobU, JobVT, A.Rows, A.Columns, A.Data, A.Ld, S, U.Data, std::max(U.Ld, 1),
                     VT.Data, std::max(VT.Ld, 1)},
                    isComplex(A.Element) ? Arguments{Reals.data(), Info} : Arguments{Info});
}

Matrix vectorsOf(Call &C, Job Wanted, const char *Name, Out Address, int Rows, int Count, int Ld) {
  const bool IsWanted = Wanted == CUSOLVER_EIG_MODE_VECTOR;
  return C.matrix(Name, Address, Rows, IsWanted ? Count : 0, Ld, Write);
}

} // namespace

Outcome gesvd(Call &C, signed char JobU, signed char JobVT, int M, int N, Out A, int Lda, Out S,
              Out U, int Ldu, Out VT, int Ldvt, Out, int, Out, int *Info) {
  constexpr std::string_view Jobs = "ASON";
  constexpr const char *Unknown = "jobs that are not among A, S, O and N, or are both O";
  const bool HasU = JobU == 'A' || JobU == 'S', HasVT = JobVT == 'A' || JobVT == 'S';
  judge(C, Info,
        {{1, Jobs.find(JobU) != Jobs.npos, Unknown},
         {2, Jobs.find(JobVT) != Jobs.npos && (JobU != 'O' || JobVT != 'O'), Unknown},
         {3, M >= 0},
         {4, N >= 0},
         {6, spans(Lda, M)},
         {9, spans(Ldu, HasU ? M : 1)},
         {11, spans(Ldvt, HasVT ? N : 1)}});
  const Matrix Given = C.matrix("A", A, M, N, Lda, Update);
  const Matrix Left = C.matrix("U", U, HasU ? M : 0, JobU == 'A' ? M : N, Ldu, Write);
  const Matrix Right = C.matrix("VT", VT, HasVT && M > 0 ? N : 0, N, Ldvt, Write);
  if (M > 0 && M < N) {
    C.run([Info = infoOf(C, Info)] { *Info = 0; });
    C.refuse("fewer rows than columns");
  }
  return C.run(std::bind_front(decompose, JobU, JobVT, Given,
                               C.array("S", S, std::min(M, N), Write, realOf(C.Element)), Left,
                               Right, infoOf(C, Info)));
}

/// Unlike gesvd, this gives V itself.
Outcome gesvdj(Call &C, Job Wanted, int IsEconomic, int M, int N, Out A, int Lda, Out S, Out U,
               int Ldu, Out V, int Ldv, Out, int, int *Info, In) {
  judge(
      C, Info,
      {jobRule(1, Wanted), {3, M >= 0}, {4, N >= 0}, {6, Lda >= M}, {9, Ldu >= M}, {11, Ldv >= N}});
  const char Letter = letterOf(Wanted) == 'N' ? 'N' : IsEconomic ? 'S' : 'A';
  const int Rank = std::min(M, N);
  C.skipIf(Rank == 0);
  auto AtLeastOne = [](int Ld, int Rows) { return Rows == 0 && Ld == 0 ? 1 : Ld; };
  return C.run([=, Given = C.matrix("A", A, M, N, AtLeastOne(Lda, M), Update),
                Left = vectorsOf(C, Wanted, "U", U, M, IsEconomic ? Rank : M, AtLeastOne(Ldu, M)),
                Right = vectorsOf(C, Wanted, "V", V, N, IsEconomic ? Rank : N, AtLeastOne(Ldv, N)),
                Values = C.array("S", S, Rank, Write, realOf(C.Element)), Info = infoOf(C, Info)] {
    const Scratch Adjoint(Given.Element, Right.Columns, N);
    decompose(Letter, Letter, Given, Values, Left, Adjoint, Info);
    copyAdjoint(Right, Adjoint);
  });
}

Outcome gesvdjBatched(Call &C, Job Wanted, int M, int N, Out A, int Lda, Out S, Out U, int Ldu,
                      Out V, int Ldv, Out, int, int *Infos, In, int Count) {
  if (Count > 0)
    judge(C, Infos,
          {jobRule(1, Wanted),
           {2, M >= 0},
           {3, N >= 0},
           {5, Lda >= M},
           {8, Ldu >= M},
           {10, Ldv >= N}});
  C.require(M <= 32 && N <= 32, "more than 32 rows or columns");
  if (std::min(M, N) == 0)
    clearInfos(C, Infos, Count);
  return C.runBatch(Count, [=](Call &Item, int I) {
    auto Nth = [&](Out First, int64_t Ld, int Columns) {
      return strided(First, Ld * Columns, Item.Element)[I];
    };
    return gesvdj(Item, Wanted, /*IsEconomic=*/0, M, N, Nth(A, Lda, N), Lda,
                  strided(S, std::min(M, N), realOf(Item.Element))[I], Nth(U, Ldu, M), Ldu,
                  Nth(V, Ldv, N), Ldv, nullptr, 0, Infos + I, nullptr);
  });
}

/// The residual is the norm of what the largest singular values leave of the matrix.
Outcome gesvda(Call &C, Job Wanted, int Rank, int M, int N, In A, int Lda, int64_t StrideA, Out S,
               int64_t StrideS, Out U, int Ldu, int64_t StrideU, Out V, int Ldv, int64_t StrideV,
               Out, int, int *Infos, double *Residuals, int Count) {
  judge(C, Count > 0 ? Infos : nullptr,
        {jobRule(1, Wanted),
         {2, Rank >= 1 && Rank <= N && N <= M, "sizes that are not 1 <= rank <= n <= m"}});
  C.require(Count > 0, "a batch size that is not positive");
  if (Residuals)
    C.result("h_R_nrmF", Residuals, CUDA_R_64F);
  const Type Element = C.Element, Real = realOf(Element);
  return C.runBatch(Count, [=](Call &Item, int I) {
    return Item.run(
        [=, Given = Item.matrix("A", strided(A, StrideA, Element)[I], M, N, Lda, Read),
         Values = Item.array("S", strided(S, StrideS, Real)[I], Rank, Write, Real),
         Left = vectorsOf(Item, Wanted, "U", strided(U, StrideU, Element)[I], M, Rank, Ldu),
         Right = vectorsOf(Item, Wanted, "V", strided(V, StrideV, Element)[I], N, Rank, Ldv),
         Info = infoOf(Item, Infos + I)] {
          const Scratch Whole(Given), All(Real, N, 1), Adjoint(Element, N, N);
          decompose('O', 'S', Whole, All.Data, {}, Adjoint, Info);
          convert({Values, Real}, {All.Data, Real}, Rank);
          convert(Left, Whole);
          copyAdjoint(Right, Adjoint);
          std::vector<double> Rest(N - Rank);
          convert({Rest.data(), CUDA_R_64F}, {All.at(Rank, 0), Real}, N - Rank);
          if (Residuals)
            Residuals[I] =
                std::sqrt(std::inner_product(Rest.begin(), Rest.end(), Rest.begin(), 0.0));
        });
  });
}

} // namespace waste::solver
