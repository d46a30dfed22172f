// Which bits of an operation's result are undefined, given those of its operands.
//
// The compiler applies these rules to instructions and the interpreter to numbers. Optimizers merge
// tests and pack values into words, so the rules must know that `undefined & 0` is 0, and that a
// comparison may be settled by the bits that are defined.
//
// An operation that only moves bits needs no rule: it moves the undefined ones in the same way. Nor
// does one that is not named here, whose result is wholly undefined if any operand is at all.
//
// A Word has the operators of an unsigned integer. Comparing Words gives a flag, which has `&&`,
// `!` and `!=`, and for which there is a `choose`.
#pragma once

#include "devrt/base/abi/MatrixForm.h"

namespace waste::ptx::undefined {

template <class Word> Word choose(bool Flag, Word IfTrue, Word IfFalse) {
  return Flag ? IfTrue : IfFalse;
}

template <class Word> struct Shadowed {
  Word Value, Bits;
};

template <class Word> Word ofAnd(Shadowed<Word> X, Shadowed<Word> Y) {
  return (X.Bits & (Y.Bits | Y.Value)) | (Y.Bits & X.Value);
}

template <class Word> Word ofOr(Shadowed<Word> X, Shadowed<Word> Y) {
  return ofAnd<Word>({~X.Value, X.Bits}, {~Y.Value, Y.Bits});
}

/// Also of a difference and an exclusive or. Carries are left out, since sums also pack fields.
template <class Word> Word ofSum(Shadowed<Word> X, Shadowed<Word> Y) { return X.Bits | Y.Bits; }

/// A factor of zero hides the other one, and a power of two shifts it.
template <class Word> Word ofProduct(Shadowed<Word> X, Shadowed<Word> Y, Word Zero) {
  auto Scaled = [&](Word Bits, Shadowed<Word> By) {
    return choose(((By.Value & (By.Value + ~Zero)) | By.Bits) == Zero, Bits * By.Value,
                  choose(Bits == Zero, Zero, ~Zero));
  };
  return Scaled(X.Bits, Y) | Scaled(Y.Bits, X);
}

/// Of a choice between two values, by a condition that is undefined.
template <class Word> Word ofEither(Shadowed<Word> X, Shadowed<Word> Y) {
  return (X.Value ^ Y.Value) | X.Bits | Y.Bits;
}

/// Whether it is undefined if two values are equal.
template <class Word> auto ofEquality(Shadowed<Word> X, Shadowed<Word> Y, Word Zero) {
  const Word Unknown = X.Bits | Y.Bits;
  return !(Unknown == Zero) && ((X.Value ^ Y.Value) & ~Unknown) == Zero;
}

/// Whether `X < Y` is undefined. SignBit is 0 if they have none.
template <class Word> auto ofLess(Shadowed<Word> X, Shadowed<Word> Y, Word SignBit) {
  auto Least = [&](Shadowed<Word> Of) { return (Of.Value ^ SignBit) & ~Of.Bits; };
  auto Most = [&](Shadowed<Word> Of) { return (Of.Value ^ SignBit) | Of.Bits; };
  return (Least(X) < Most(Y)) != (Most(X) < Least(Y));
}

// An element of a matrix product is undefined if any in its row of A or its column of B is. A lane
// has one row in each band, and two columns in each strip. These tell whether they are
// undefined, from the lanes that hold an undefined word of the band or strip. Number makes a Word.

template <class Word> auto isInRow(Word Lanes, Word Lane, auto Number) {
  return !((Lanes >> (Lane & Number(~3U)) & Number(15)) == Number(0));
}

template <class Word> auto isInColumn(Word Lanes, Word Lane, unsigned Column, auto Number) {
  return isInRow(Lanes, (Lane & Number(3)) * Number(8) + Number(4 * Column), Number);
}

/// For numbers: the bit of one band's row, or the two of one strip's columns.
inline uint64_t linesOfLane(uint32_t Lanes, uint32_t Lane, unsigned Index, bool IsBand) {
  auto Number = [](uint32_t N) { return N; };
  if (IsBand)
    return uint64_t{isInRow(Lanes, Lane, Number)} << Index;
  return (uint64_t{isInColumn(Lanes, Lane, 0, Number)} |
          uint64_t{isInColumn(Lanes, Lane, 1, Number)} << 1)
         << 2 * Index;
}

/// What one word of D is made from. Its two halves may be of different columns.
struct Sources {
  unsigned Band, Columns[2];
  bool HasWordOfC; ///< Whether C has the same layout.
};

constexpr Sources sourcesOf(abi::MatrixForm Form, unsigned Word) {
  const unsigned InSquare = Form.wordsInSquare(Form.D), Square = Word / InSquare;
  auto ColumnOf = [&](unsigned Half) {
    return Square / Form.Bands * 2 + (Word % InSquare * 2 + Half) * 16 / bitsOf(Form.D) % 2;
  };
  return {Square % Form.Bands, {ColumnOf(0), ColumnOf(1)}, bitsOf(Form.C) == bitsOf(Form.D)};
}

} // namespace waste::ptx::undefined
