// Integer arithmetic, with its carries.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

/// Applies a function to each pair of elements of the two sources.
void forEachElement(Expansion &E, Type Of, const std::function<Value(Value, Value)> &Apply) {
  Values X = E.unpack(E.read(1, Of), Of.ElementBits), Y = E.unpack(E.read(2, Of), Of.ElementBits);
  for (size_t I = 0; I < X.size(); ++I)
    X[I] = Apply(X[I], Y[I]);
  E.write(0, E.pack(X), Of);
}

/// A subtraction adds the complement, so its flag is set where it does not borrow.
Value addWithCarry(Expansion &E, Value X, Value Y, std::optional<Value> CarryIn) {
  Value Sum = X + Y, Total = CarryIn ? Sum + CarryIn->resized(X.bits()) : Sum;
  if (E.take("cc"))
    E.assign(E.carry(), CarryIn ? (Sum < X) | (Total < Sum) : Sum < X);
  return Total;
}

Value saturatedSum(Value X, Value Y, bool Subtracts) {
  Value WideX = X.resized(64, S32), WideY = Y.resized(64, S32);
  return clampToRange(Subtracts ? WideX - WideY : WideX + WideY, S64, S32).resized(32);
}

Value productOf24Bits(Expansion &E, Type Of, bool WantsHigh) {
  auto Factor = [&](size_t Position) {
    return E.compute(Op::ExtractField, Of, {E.read(Position, Of), 0, 24});
  };
  Value X = Factor(1), Y = Factor(2);
  return WantsHigh ? (X.resized(64, Of) * Y.resized(64, Of) >> 16).resized(32) : X * Y;
}

} // namespace

Value clampToRange(Value X, Type From, Type To) {
  Builder &B = X.builder();
  Type As = From.resized(X.bits());
  unsigned Digits = To.bits() - To.isSigned();
  uint64_t Highest = UINT64_MAX >> (64 - Digits);
  if (From.isSigned() && (!To.isSigned() || To.bits() < X.bits()))
    X = B.compute(Op::Max, As, {X, To.isSigned() ? ~Highest : 0});
  return Digits < X.bits() - From.isSigned() ? B.compute(Op::Min, As, {X, Highest}) : X;
}

void expandAddOrSubtract(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  bool Subtracts = E.opcode().starts_with("sub"), TakesCarry = E.opcode().ends_with('c');
  forEachElement(E, Of, [&](Value X, Value Y) {
    if (Of == S32 && E.take("sat"))
      return saturatedSum(X, Y, Subtracts);
    if (TakesCarry || !Subtracts)
      return addWithCarry(E, X, Subtracts ? ~Y : Y,
                          TakesCarry ? std::optional(E.carry()) : std::nullopt);
    if (E.take("cc"))
      E.assign(E.carry(), Y <= X);
    return X - Y;
  });
}

void expandMultiply(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  enum Half : uint8_t { Low, High, Both };
  size_t Wanted = E.needOneOf({"lo", "hi", "wide"});
  Type Result = Wanted == Both ? Of.resized(2 * Of.bits()) : Of;
  Value Product = [&] {
    if (E.opcode().ends_with("24"))
      return productOf24Bits(E, Of, Wanted == High);
    Value X = E.read(1, Of).resized(Result.bits(), Of),
          Y = E.read(2, Of).resized(Result.bits(), Of);
    return Wanted == High ? E.compute(Op::MultiplyHigh, Of, {X, Y}) : X * Y;
  }();

  if (E.opcode().starts_with("mul"))
    E.write(0, Product, Result);
  else if (Result == S32 && E.take("sat"))
    E.write(0, saturatedSum(Product, E.read(3, Result), false));
  else
    E.write(0,
            addWithCarry(E, Product, E.read(3, Result),
                         E.opcode() == "madc" ? std::optional(E.carry()) : std::nullopt),
            Result);
}

void expandDivide(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  Op Id = E.opcode() == "div" ? Op::Divide : Op::Remainder;
  E.write(0, E.compute(Id, Of, {E.read(1, Of), E.read(2, Of)}), Of);
}

void expandMinOrMax(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  bool Rectifies = E.take("relu");
  forEachElement(E, Of, [&](Value X, Value Y) {
    Value Result = E.compute(E.opcode() == "min" ? Op::Min : Op::Max, Of.element(), {X, Y});
    return Rectifies ? E.compute(Op::Max, Of.element(), {Result, 0}) : Result;
  });
}

void expandNegate(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  E.write(0, -E.read(1, Of), Of);
}

void expandAbs(Expansion &E) {
  Type Of = E.type();
  if (Of.isFloat())
    return expandFloatArithmetic(E, Of);
  Value X = E.read(1, Of);
  E.write(0, E.compute(Op::Max, Of, {X, -X}), Of);
}

void expandSumOfDifference(Expansion &E) {
  Type Of = E.type();
  Value X = E.read(1, Of), Y = E.read(2, Of);
  Value Larger = E.compute(Op::Max, Of, {X, Y});
  E.write(0, Larger - E.compute(Op::Min, Of, {X, Y}) + E.read(3, Of), Of);
}

void expandDotProduct(Expansion &E) {
  Type First = E.type(), Second = E.type();
  unsigned Count = E.opcode() == "dp4a" ? 4 : 2;
  unsigned FirstByte = Count == 2 ? 2 * E.needOneOf({"lo", "hi"}) : 0;
  Values X = E.unpack(E.read(1, U32), 32 / Count), Y = E.unpack(E.read(2, U32), 8);
  Value Sum = E.read(3, U32);
  for (unsigned I = 0; I < Count; ++I) {
    Value Factor = X[I].resized(32, First);
    Sum = Sum + Factor * Y[FirstByte + I].resized(32, Second);
  }
  E.write(0, Sum);
}

} // namespace waste::ptx
