// A row at a time: it is spread into a dense array, and the rows of U above it are subtracted from
// left to right, each adding its columns to those still to visit.
#include "devrt/libraries/solver/SparseLu.h"

#include <cmath>
#include <queue>
#include <span>
#include <utility>

namespace waste::solver {

SparseLu::SparseLu(const SparseSystem &A, Orders Given, double Zero, double Boost)
    : Order(std::move(Given)), Lower(A.Rows), Upper(A.Rows) {
  std::vector<int> PlaceOf(A.Rows), LastUser(A.Rows, -1);
  for (int Place = 0; Place < A.Rows; ++Place)
    PlaceOf[Order.Columns[Place]] = Place;
  Triangle Original(A.Rows);
  for (const auto &[Line, Column, Value] : A.Entries)
    Original[Line].emplace_back(PlaceOf[Column], Value);

  std::vector<double> Dense(A.Rows);
  std::priority_queue<int, std::vector<int>, std::greater<>> Ahead;
  for (int Place = 0; Place < A.Rows; ++Place) {
    auto Add = [&](std::span<const Row::value_type> Entries, double Factor) {
      for (const auto &[Column, Value] : Entries) {
        Dense[Column] += Factor * Value;
        if (std::exchange(LastUser[Column], Place) != Place)
          Ahead.push(Column);
      }
    };
    Add(Row{{Place, 0}}, 1);
    Add(Original[Order.Rows[Place]], 1);
    while (!Ahead.empty()) {
      const int Column = Ahead.top();
      Ahead.pop();
      const double Value = std::exchange(Dense[Column], 0);
      if (Column >= Place)
        Upper[Place].emplace_back(Column, Value);
      else
        Add(std::span(Upper[Column]).subspan(1),
            -Lower[Place].emplace_back(Column, Value / Upper[Column][0].second).second);
    }
    if (double &Pivot = Upper[Place][0].second; std::abs(Pivot) <= Zero) {
      HasSmallPivot = true;
      Pivot = Boost != 0 ? Boost : Pivot;
    }
  }
}

Factors factorsOf(std::shared_ptr<const SparseLu> Lu) {
  const size_t Size = Lu->Upper.size();
  std::vector<double> Pivots(Size);
  for (size_t Place = 0; Place < Size; ++Place)
    Pivots[Lu->Order.Columns[Place]] = std::abs(Lu->Upper[Place][0].second);
  return {Pivots, [=](const std::vector<double> &B) {
            std::vector<double> Y(Size), X(Size);
            auto Dot = [&](std::span<const SparseLu::Row::value_type> Entries) {
              double Sum = 0;
              for (const auto &[Column, Value] : Entries)
                Sum += Value * Y[Column];
              return Sum;
            };
            for (size_t Place = 0; Place < Size; ++Place)
              Y[Place] = B[Lu->Order.Rows[Place]] - Dot(Lu->Lower[Place]);
            for (size_t Place = Size; Place-- > 0;) {
              const std::span Own = Lu->Upper[Place];
              X[Lu->Order.Columns[Place]] = Y[Place] =
                  (Y[Place] - Dot(Own.subspan(1))) / Own[0].second;
            }
            return X;
          }};
}

} // namespace waste::solver
