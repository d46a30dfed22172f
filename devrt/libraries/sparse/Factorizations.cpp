// Incomplete factorizations with no fill, which neither LAPACK nor Eigen has, and tridiagonal
// systems.
//
// Both factorizations go down the rows, whose entries are sorted, and work in place. An entry left
// of the diagonal is eliminated with the finished row of its column, and what that would add
// outside the pattern is dropped.
#include "devrt/libraries/sparse/Routines.h"

#include <algorithm>

WASTE_FORTRAN(Gtsv, gtsv)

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

  int lu() {
    return forEachRow([&](int Row, int Entry) {
      const int Above = A.Indices[Entry];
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
      resolve(C, csrOf(C, M, M, Count, Values, Offsets, Columns, described<Traits>(C, Kind)->Base),
              OfValues);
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
                [](auto Of) { return Of.lu(); });
}

Outcome incompleteCholesky(Call &C, int M, int Count, Handle Kind, In Values, In Offsets,
                           In Columns, Handle State, Algorithm, Out) {
  return factor(C, M, Count, Kind, Values, Offsets, Columns, State, Update,
                [](auto Of) { return Of.cholesky(); });
}

Outcome gtsv(Call &C, int M, int Sides, In Below, In Diagonal, In Above, Out B, int Ldb, Out) {
  C.require(M >= 2, "an order below 2");
  const std::array Given = {C.array("dl", Below, M, Read), C.array("d", Diagonal, M, Read),
                            C.array("du", Above, M, Read)};
  return C.run([=, Right = C.matrix("B", B, M, Sides, Ldb, Update)] {
    // LAPACK overwrites the diagonals.
    std::vector<char> Room(sizeOf(Right.Element) * M * 3);
    const Matrix Copies{Room.data(), Right.Element, M, 3, M};
    for (int Which = 0; Which < 3; ++Which)
      convert({Copies.at(0, Which), Right.Element}, {Given[Which], Right.Element}, M);
    int Ignored = 0;
    fortran::Gtsv(Right.Element, {M, Sides, Copies.at(1, 0), Copies.at(0, 1), Copies.at(0, 2),
                                  Right.Data, Ldb, &Ignored});
  });
}

Outcome gtsvStrided(Call &C, int M, In Below, In Diagonal, In Above, Out X, int Count, int Stride,
                    Out) {
  C.require(Stride >= M, "a stride below the order");
  return C.runBatch(Count, [=](Call &Item, int I) {
    auto Nth = [&](In First) { return strided(First, Stride, Item.Element)[I]; };
    return gtsv(Item, M, 1, Nth(Below), Nth(Diagonal), Nth(Above), Nth(X), M, nullptr);
  });
}

} // namespace waste::sparse
