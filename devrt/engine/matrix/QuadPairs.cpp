// Volta's `mma.m8n8k4` on halves. Quads q and q + 4 make a product of their own, for each q
// below 4. The first has rows and columns 0 to 3, and the second the rest.
#include "devrt/engine/matrix/Methods.h"
#include "headers/waste/ops/small_floats.h"

#include <algorithm>
#include <bit>

namespace waste::matrix {
namespace {

using Element = abi::MatrixElement;
using ::__waste::Half;
using abi::MatrixForm, abi::WarpSize;

constexpr unsigned Side = 8, HalfWarp = WarpSize / 2;

float halfAt(const Tile *Registers, unsigned Lane, unsigned Index) {
  return ::__waste::decodeBits<Half>(Registers[Index / 2].Words[Lane] >> 16 * (Index % 2) & 0xffff);
}

/// A lane has a line, or if the operand is transposed, one step along k of four lines.
float factorAt(const Tile *Registers, bool IsTransposed, unsigned Quad, unsigned Line, unsigned K) {
  const unsigned First = Quad * QuadSize + Line / QuadSize * HalfWarp;
  return IsTransposed ? halfAt(Registers, First + K, Line % QuadSize)
                      : halfAt(Registers, First + Line % QuadSize, K);
}

struct Holder {
  unsigned Lane, Index;
};

Holder holderOf(Element Kind, unsigned Quad, unsigned Row, unsigned Column) {
  const unsigned First = Quad * QuadSize + Row / QuadSize * HalfWarp;
  if (Kind == Element::F16)
    return {First + Row % QuadSize, Column};
  return {First + (Row & 1) + (Column & 2), (Row & 2) + (Column & 5)};
}

} // namespace

void multiplyQuadPairs(const Operands &Given) {
  const MatrixForm Form = Given.What.Form;
  Tile *Sums = Given.Sums + Given.What.startOf(0), Results[Side] = {};
  for (unsigned Quad = 0; Quad < QuadSize; ++Quad)
    for (unsigned Row = 0; Row < Side; ++Row)
      for (unsigned Column = 0; Column < Side; ++Column) {
        const Holder C = holderOf(Form.C, Quad, Row, Column),
                     D = holderOf(Form.D, Quad, Row, Column);
        float Sum = 0;
        for (unsigned K = 0; K < QuadSize; ++K)
          Sum += factorAt(Given.A, Form.has(MatrixForm::TransposesA), Quad, Row, K) *
                 factorAt(Given.B, Form.has(MatrixForm::TransposesB), Quad, Column, K);
        Sum += Form.C == Element::F16 ? halfAt(Sums, C.Lane, C.Index)
                                      : std::bit_cast<float>(Sums[C.Index].Words[C.Lane]);
        if (Form.D == Element::F16)
          Results[D.Index / 2].Words[D.Lane] |=
              ::__waste::encode<Half>(Sum, ::__waste::Rounding::ToNearest) << 16 * (D.Index % 2);
        else
          Results[D.Index].Words[D.Lane] = std::bit_cast<uint32_t>(Sum);
      }
  std::copy_n(Results, Form.wordsOfD(), Sums);
}

} // namespace waste::matrix
