// Volta's `mma.m8n8k4` on halves. Quads q and q + 4 make a product of their own, for each q
// below 4. The first has rows and columns 0 to 3, and the second the rest.
#include "devrt/engine/matrix/Methods.h"
#include "devrt/engine/matrix/Widening.h"

namespace waste::matrix {
namespace {

using abi::MatrixForm;

constexpr unsigned Side = 8, HalfWarp = WarpSize / 2;

/// A lane's elements as floats, each for all lanes in turn.
using Elements = float[Side * WarpSize];

WASTE_INLINE inline void read(const Tile *From, Element Kind, size_t Count, Elements To) {
  for (size_t I = 0; I < Count; ++I)
    store(To + I * WarpSize,
          Kind == Element::F16 ? readSums(From + I / 2, Kind, I % 2) : load<Floats>(From + I));
}

/// A lane has a line, or if the operand is transposed, one step along k of four lines.
constexpr unsigned placeOfFactor(bool IsTransposed, unsigned Line, unsigned K) {
  return Line / QuadSize * HalfWarp +
         (IsTransposed ? Line % QuadSize * WarpSize + K : K * WarpSize + Line % QuadSize);
}

constexpr unsigned placeOfSum(bool IsHalf, unsigned Row, unsigned Column) {
  return Row / QuadSize * HalfWarp +
         (IsHalf ? Column * WarpSize + Row % QuadSize
                 : ((Row & 2) + (Column & 5)) * WarpSize + (Row & 1) + (Column & 2));
}

WASTE_INLINE inline void multiplyPairs(const Operands &Given) {
  const MatrixForm Form = Given.What.Form;
  const bool CHasHalves = Form.C == Element::F16, DHasHalves = Form.D == Element::F16;
  Tile *Sums = Given.Sums + Given.What.startOf(0);
  Elements A, B, C, D;
  read(Given.A, Element::F16, QuadSize, A);
  read(Given.B, Element::F16, QuadSize, B);
  read(Sums, Form.C, Side, C);
  for (unsigned Pair = 0; Pair < HalfWarp; Pair += QuadSize) {
    Vector<float, Side> Columns[QuadSize];
    unrolled<QuadSize * Side>([&](unsigned I) WASTE_INLINE {
      Columns[I / Side][I % Side] =
          B[Pair + placeOfFactor(Form.has(MatrixForm::TransposesB), I % Side, I / Side)];
    });
    for (unsigned Row = 0; Row < Side; ++Row) {
      Vector<float, Side> Sum = 0;
      for (unsigned K = 0; K < QuadSize; ++K)
        Sum += A[Pair + placeOfFactor(Form.has(MatrixForm::TransposesA), Row, K)] * Columns[K];
      unrolled<Side>([&](unsigned Column) WASTE_INLINE {
        D[Pair + placeOfSum(DHasHalves, Row, Column)] =
            Sum[Column] + C[Pair + placeOfSum(CHasHalves, Row, Column)];
      });
    }
  }
  for (size_t I = 0; I < Side; I += 2)
    writeSums(Sums + (DHasHalves ? I / 2 : I), Form.D, load<Floats>(D + I * WarpSize),
              load<Floats>(D + (I + 1) * WarpSize));
}

} // namespace

void multiplyQuadPairs(const Operands &Given) {
  cpu::runVectorized([&]() WASTE_INLINE { multiplyPairs(Given); });
}

} // namespace waste::matrix
