// Systems of three and of five diagonals, which LAPACK solves with pivoting.
#include "devrt/libraries/sparse/Routines.h"

WASTE_FORTRAN(Gbsv, gbsv)

namespace waste::sparse {
namespace {

/// Each diagonal has an element for each row, the lowest diagonal first. Right is overwritten.
void solveBand(const std::vector<Line> &Diagonals, const Matrix &Right) {
  const int Reach = static_cast<int>(Diagonals.size()) / 2, Order = Right.Rows;
  const Scratch Band(Right.Element, 3 * Reach + 1, Order);
  for (int Offset = -Reach; Offset <= Reach; ++Offset) {
    Line From = Diagonals[Offset + Reach];
    From.Data = strided(From.Data, From.Step, From.Element)[std::max(-Offset, 0)];
    convert({Band.at(2 * Reach - Offset, std::max(Offset, 0)), Band.Element, Band.Ld}, From,
            std::max(Order - std::abs(Offset), 0));
  }
  std::vector<int> Pivots(Order);
  int Singular = 0;
  fortran::Gbsv(Right.Element, {Order, Reach, Reach, Right.Columns, Band.Data, Band.Ld,
                                Pivots.data(), Right.Data, Right.Ld, &Singular});
  // A GPU divides by the zero.
  withType(Right.Element, [&]<class Number>(Number) {
    for (int Column = 0; Singular != 0 && Column < Right.Columns; ++Column)
      std::fill_n(static_cast<Number *>(Right.at(0, Column)), Order, Number(NAN));
  });
}

Outcome solveInterleaved(Call &C, int M, const std::vector<In> &Given, Out X, int Count) {
  C.require(M >= 0 && Count >= 0, "a negative size");
  C.skipIf(M == 0);
  std::vector<Out> Diagonals(Given.size());
  std::ranges::transform(Given, Diagonals.begin(), [&](In Each) {
    return C.array("a diagonal", Each, int64_t{M} * Count, Read);
  });
  return C.run([=, Element = C.Element, X = C.array("x", X, int64_t{M} * Count, Update)] {
    for (int Index = 0; Index < Count; ++Index) {
      auto LineOf = [&](Out First) {
        return Line{strided(First, 1, Element)[Index], Element, Count};
      };
      std::vector<Line> Lines(Diagonals.size());
      std::ranges::transform(Diagonals, Lines.begin(), LineOf);
      const Scratch Right(Element, M, 1);
      convert({Right.Data, Element}, LineOf(X), M);
      solveBand(Lines, Right);
      convert(LineOf(X), {Right.Data, Element}, M);
    }
  });
}

} // namespace

Outcome gtsv(Call &C, int M, int Sides, In Below, In Diagonal, In Above, Out B, int Ldb, Out) {
  C.skipIf(M == 0 || Sides == 0);
  C.require(M >= 3 || M == 0 || Sides == 0, "an order below 3");
  const std::vector<Line> Given = {{C.array("dl", Below, M, Read), C.Element},
                                   {C.array("d", Diagonal, M, Read), C.Element},
                                   {C.array("du", Above, M, Read), C.Element}};
  return C.run(std::bind_front(solveBand, Given, C.matrix("B", B, M, Sides, Ldb, Update)));
}

Outcome gtsvStrided(Call &C, int M, In Below, In Diagonal, In Above, Out X, int Count, int Stride,
                    Out) {
  C.require(Stride >= M, "a stride below the order");
  C.require(M >= 3 && Count > 0, "an order below 3, or no systems");
  return C.runBatch(Count, [=](Call &Item, int I) {
    auto Nth = [&](In First) { return strided(First, Stride, Item.Element)[I]; };
    return gtsv(Item, M, 1, Nth(Below), Nth(Diagonal), Nth(Above), Nth(X), M, nullptr);
  });
}

Outcome gtsvInterleaved(Call &C, int Method, int M, In Below, In Diagonal, In Above, Out X,
                        int Count, Out) {
  C.require(Method >= 0 && Method <= 2, "an unknown algorithm");
  return solveInterleaved(C, M, {Below, Diagonal, Above}, X, Count);
}

Outcome gpsvInterleaved(Call &C, int, int M, In Lowest, In Below, In Diagonal, In Above, In Highest,
                        Out X, int Count, Out) {
  return solveInterleaved(C, M, {Lowest, Below, Diagonal, Above, Highest}, X, Count);
}

} // namespace waste::sparse
