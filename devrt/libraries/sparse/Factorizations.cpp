// Incomplete factorizations with no fill, which neither LAPACK nor Eigen has.
//
// Both factorizations go down the rows, whose entries are sorted, and work in place. An entry left
// of the diagonal is eliminated with the finished row of its column, and what that would add
// outside the pattern is dropped.
#include "devrt/libraries/sparse/Routines.h"

#include <algorithm>

namespace waste::sparse {
namespace {

constexpr int Absent = -1;

template <class Number> class Factorizer {
public:
  explicit Factorizer(const Compressed &Given)
      : A(Given), Values(static_cast<Number *>(A.Values)), Diagonals(A.Rows, Absent),
        InRow(A.Rows, Absent) {}

  int checkPattern() {
    return forEachRow([](int, int) {}, /*ChecksValues=*/false);
  }

  int lu(const decltype(Progress::Boost) &Boost) {
    return forEachRow([&](int Row, int Entry) {
      const int Above = A.Indices[Entry];
      if (Above == Row && Boost && std::abs(Values[Entry]) <= Boost->first.as<double>())
        Values[Entry] = Boost->second.as<Number>();
      if (Above == Row)
        return;
      Values[Entry] /= Values[Diagonals[Above]];
      for (int I = Diagonals[Above] + 1; I < A.Offsets[Above + 1]; ++I)
        if (const int Own = InRow[A.Indices[I]]; Own != Absent)
          Values[Own] -= Values[Entry] * Values[I];
    });
  }

  int cholesky() {
    return forEachRow([&](int Row, int Entry) {
      const int Above = A.Indices[Entry];
      Number Rest = Values[Entry];
      for (int I = A.Offsets[Above]; I < Diagonals[Above]; ++I)
        if (const int Own = InRow[A.Indices[I]]; Own != Absent)
          Rest -= Values[Own] * conjugate(Values[I]);
      Values[Entry] =
          Above == Row ? std::sqrt(std::abs(std::real(Rest))) : Rest / Values[Diagonals[Above]];
    });
  }

private:
  /// Calls Eliminate(Row, Entry) for each entry up to the diagonal. Returns the first row whose
  /// pivot is missing, or is then 0.
  template <class Function> int forEachRow(Function Eliminate, bool ChecksValues = true) {
    int FirstZero = Absent;
    for (int Row = 0; Row < A.Rows; ++Row) {
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I)
        InRow[A.Indices[I]] = I;
      Diagonals[Row] = InRow[Row];
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1] && A.Indices[I] <= Row; ++I)
        if (Diagonals[A.Indices[I]] != Absent)
          Eliminate(Row, I);
      if (FirstZero == Absent &&
          (InRow[Row] == Absent || (ChecksValues && Values[InRow[Row]] == Number())))
        FirstZero = Row;
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I)
        InRow[A.Indices[I]] = Absent;
    }
    return FirstZero;
  }

  const Compressed &A;
  Number *Values;
  std::vector<int> Diagonals; ///< The entry on the diagonal of each row so far.
  std::vector<int> InRow;     ///< The entry of the current row in each column.
};

/// Method(Factorizer &) gives the first zero pivot.
template <class Function>
Outcome factor(Call &C, int M, int Count, Handle Kind, In Values, In Offsets, In Columns,
               Handle State, Use OfValues, Function Method) {
  C.require(M >= 0, "a negative size");
  const SparseMatrix Given =
      resolve(C, csrOf(C, M, M, Count, Values, Offsets, Columns, generalBase(C, Kind)), OfValues);
  return C.runChecked([=, Kept = described<Progress>(C, State)](Call &Running) {
    if (const std::optional<Compressed> Rows = linesOf(Running, Given)) {
      const int Row = withType(
          Given.Element, [&]<class Number>(Number) { return Method(Factorizer<Number>(*Rows)); });
      Kept->ZeroPivot = Row == Absent ? Absent : Row + int(Given.Base);
    }
  });
}

} // namespace

Outcome findMissingDiagonal(Call &C, int M, int Count, Handle Kind, In Values, In Offsets,
                            In Columns, Handle State, Algorithm, Out) {
  return factor(C, M, Count, Kind, Values, Offsets, Columns, State, Read,
                [](auto Of) { return Of.checkPattern(); });
}

Outcome incompleteLu(Call &C, int M, int Count, Handle Kind, In Values, In Offsets, In Columns,
                     Handle State, Algorithm, Out) {
  return factor(C, M, Count, Kind, Values, Offsets, Columns, State, Update,
                [Boost = described<Progress>(C, State)->Boost](auto Of) { return Of.lu(Boost); });
}

Outcome incompleteCholesky(Call &C, int M, int Count, Handle Kind, In Values, In Offsets,
                           In Columns, Handle State, Algorithm, Out) {
  return factor(C, M, Count, Kind, Values, Offsets, Columns, State, Update,
                [](auto Of) { return Of.cholesky(); });
}

Outcome setBoost(Call &C, Handle State, int IsOn, In Tolerance, In Value) {
  auto &Boost = described<Progress>(C, State)->Boost;
  Boost.reset();
  if (IsOn)
    Boost.emplace(C.scalar("tol", Tolerance, CUDA_R_64F), C.scalar("boost_val", Value));
  if (C.run([] {}) != Outcome::Done)
    Boost.reset();
  return C.outcome();
}

} // namespace waste::sparse
