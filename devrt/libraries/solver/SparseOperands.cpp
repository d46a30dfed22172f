#include "devrt/libraries/solver/SparseOperands.h"

#include <algorithm>

namespace waste::solver {

bool isReady(Call &C) {
  return C.run([] {}) == Outcome::Done;
}

Outcome failure(const Call &C) {
  return C.outcome() == Outcome::Done ? Outcome::Failed : C.outcome();
}

std::optional<std::vector<double>> load(Call &C, const char *Name, In Address, int Count) {
  void *From = C.array(Name, Address, Count, Read);
  if (!isReady(C))
    return std::nullopt;
  std::vector<double> Values(size_t(Count) * partsOf(C));
  convert({Values.data(), CUDA_R_64F}, {From, realOf(C.Element)}, std::ssize(Values));
  return Values;
}

std::optional<SparseSystem> load(Call &C, int M, int N, int Count, Traits Of,
                                 std::optional<In> Values, const int *Offsets, const int *Columns) {
  C.require(M > 0 && N > 0 && Count > 0, "a size that is not positive");
  if (Of && cusparseGetMatType(Of) != CUSPARSE_MATRIX_TYPE_GENERAL)
    C.unsupported("a matrix whose type is not GENERAL");
  Offsets = C.integers("offsets", Offsets, M + int64_t{1}, Read);
  Columns = C.integers("columns", Columns, Count, Read);
  if (!isReady(C))
    return std::nullopt;
  const auto Numbers = Values ? load(C, "values", *Values, Count) : std::vector<double>(Count, 1);
  const int Base = Of ? cusparseGetMatIndexBase(Of) : 0;
  C.require(Offsets[0] == Base && Offsets[M] - int64_t{Base} == Count &&
                std::is_sorted(Offsets, Offsets + M + 1),
            "offsets that do not rise from the index base to the number of entries");
  C.require(std::all_of(Columns, Columns + Count,
                        [&](int Column) { return Column >= Base && Column - Base < N; }),
            "a column index outside the matrix");
  if (!Numbers || C.outcome() != Outcome::Done)
    return std::nullopt;
  SparseSystem A{M * partsOf(C), N * partsOf(C), {}};
  for (int Row = 0; Row < M; ++Row)
    for (int I = Offsets[Row] - Base; I < Offsets[Row + 1] - Base; ++I)
      if (const int Column = Columns[I] - Base; partsOf(C) == 1) {
        A.Entries.push_back({Row, Column, (*Numbers)[I]});
      } else {
        const double Real = (*Numbers)[2 * I], Imaginary = (*Numbers)[2 * I + 1];
        A.Entries.insert(A.Entries.end(), {{2 * Row, 2 * Column, Real},
                                           {2 * Row, 2 * Column + 1, -Imaginary},
                                           {2 * Row + 1, 2 * Column, Imaginary},
                                           {2 * Row + 1, 2 * Column + 1, Real}});
      }
  return A;
}

Outcome solve(Call &C, const Factors &With, int M, int N, In B, Out X) {
  X = C.array("x", X, N, Write);
  const auto Side = load(C, "b", B, M);
  if (!Side)
    return failure(C);
  std::vector<double> Solution =
      With.Solve ? With.Solve(*Side) : std::vector<double>(size_t(N) * partsOf(C), NAN);
  convert({X, realOf(C.Element)}, {Solution.data(), CUDA_R_64F}, std::ssize(Solution));
  return Outcome::Done;
}

} // namespace waste::solver
