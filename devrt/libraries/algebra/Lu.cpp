#include "devrt/libraries/algebra/Lu.h"

#include <algorithm>

WASTE_FORTRAN(Getrf, getrf)
WASTE_FORTRAN(Getrs, getrs)
WASTE_FORTRAN(Swap, swap)
WASTE_FORTRAN_PAIR(Geru, ger, geru)

namespace waste::algebra {

int factorLuByModulus(const Matrix &A, int *Pivots) {
  return withType(A.Element, [&]<class Number>(Number Zero) {
    int FirstZero = 0;
    for (int K = 0; K < std::min(A.Rows, A.Columns); ++K) {
      auto *const Column = static_cast<Number *>(A.at(K, K));
      if (Pivots) {
        const int Row =
            K +
            (std::ranges::max_element(Column, Column + A.Rows - K, {},
                                      [](Number X) { return std::norm(std::complex<double>(X)); }) -
             Column);
        Pivots[K] = Row + 1;
        fortran::Swap(A.Element, {A.Columns, A.at(K, 0), A.Ld, A.at(Row, 0), A.Ld});
      }
      if (*Column != Zero)
        std::for_each(Column + 1, Column + A.Rows - K, [&](Number &Below) { Below /= *Column; });
      else if (FirstZero == 0)
        FirstZero = K + 1;
      fortran::Geru(A.Element, {A.Rows - K - 1, A.Columns - K - 1, Argument::number(-1, A.Element),
                                Column + 1, 1, A.at(K, K + 1), A.Ld, A.at(K + 1, K + 1), A.Ld});
    }
    return FirstZero;
  });
}

int factorLu(const Matrix &A, int *Pivots) {
  if (!Pivots)
    return factorLuByModulus(A, nullptr);
  int Info = 0;
  fortran::Getrf(A.Element, {A.Rows, A.Columns, A.Data, A.Ld, Pivots, &Info});
  return Info;
}

std::vector<int> pivotsOrIdentity(const int *Pivots, int Order) {
  std::vector<int> Rows(Order);
  for (int I = 0; I < Order; ++I)
    Rows[I] = Pivots ? std::clamp(Pivots[I], 1, Order) : I + 1;
  return Rows;
}

void solveLu(char Trans, const Matrix &Factors, const int *Pivots, const Matrix &Sides) {
  int Info = 0;
  fortran::Getrs(Factors.Element,
                 {Trans, Factors.Rows, Sides.Columns, Factors.Data, Factors.Ld,
                  pivotsOrIdentity(Pivots, Factors.Rows).data(), Sides.Data, Sides.Ld, &Info});
}

} // namespace waste::algebra
