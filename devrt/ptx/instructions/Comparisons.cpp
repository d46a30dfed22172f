// Comparisons, and the selections that use them.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

enum Relation : uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

/// False for NaNs.
Value compareOrdered(Relation Wanted, Type Of, Value X, Value Y) {
  Builder &B = X.builder();
  if (Wanted == NotEqual && Of.isFloat())
    return compareOrdered(Less, Of, X, Y) | compareOrdered(Less, Of, Y, X);
  constexpr Op Ids[] = {Op::Equal,       Op::NotEqual, Op::Less,
                        Op::LessOrEqual, Op::Less,     Op::LessOrEqual};
  return Wanted >= Greater ? B.compute(Ids[Wanted], Of, {Y, X})
                           : B.compute(Ids[Wanted], Of, {X, Y});
}

/// The comparison for each element of the two sources.
Values compareSources(Expansion &E, Type Of) {
  Type Element = Of.element();
  bool Flushes = E.take("ftz");
  auto Compare = takeComparison(E, Of.isFloat() ? wideTypeOf(Element) : Element);
  auto Prepare = [&](Value X) {
    return Of.isFloat() ? widenFloat(Flushes ? flushFloat(X, Element) : X, Element) : X;
  };
  Values X = E.unpack(E.read(1, Of), Of.ElementBits), Y = E.unpack(E.read(2, Of), Of.ElementBits);
  for (size_t I = 0; I < X.size(); ++I) {
    Value Left = Prepare(X[I]);
    X[I] = Compare(Left, Prepare(Y[I]));
  }
  return X;
}

/// Joins a comparison with the fourth operand, if the instruction has one.
std::function<Value(Value)> takeJoin(Expansion &E) {
  return [&E, Join = E.takeOneOf({"and", "or", "xor"})](Value Result) {
    constexpr Op Ids[] = {Op::And, Op::Or, Op::Xor};
    return Join ? E.compute(Ids[*Join], Pred, {Result, E.read(3, Pred)}) : Result;
  };
}

} // namespace

std::function<Value(Value, Value)> takeComparison(Expansion &E, Type Of) {
  if (std::optional<size_t> Unsigned = E.takeOneOf({"lo", "ls", "hi", "hs"}))
    return [=](Value X, Value Y) {
      return compareOrdered(Relation(Less + *Unsigned), U32.resized(Of.bits()), X, Y);
    };
  if (std::optional<size_t> WantsNaN = E.takeOneOf({"num", "nan"}))
    return [=, &E](Value X, Value Y) {
      Value HasNaN = E.compute(Op::IsUnordered, Of, {X, Y});
      return *WantsNaN ? HasNaN : ~HasNaN;
    };
  // One that is true for NaNs is the negation of its ordered opposite.
  if (std::optional<size_t> Opposite = E.takeOneOf({"neu", "equ", "geu", "gtu", "leu", "ltu"}))
    return [=](Value X, Value Y) { return ~compareOrdered(Relation(*Opposite), Of, X, Y); };
  return [Of, Wanted = E.needOneOf({"eq", "ne", "lt", "le", "gt", "ge"})](Value X, Value Y) {
    return compareOrdered(Relation(Wanted), Of, X, Y);
  };
}

void expandSetPredicate(Expansion &E) {
  Values Results = compareSources(E, E.type());
  auto Join = takeJoin(E);
  E.writePair(Join(Results[0]),
              [&] { return Join(Results.size() > 1 ? Results[1] : ~Results[0]); });
}

void expandSet(Expansion &E) {
  Type To = E.type();
  Values Results = compareSources(E, E.type());
  auto Join = takeJoin(E);
  unsigned Bits = To.bits() / Results.size();
  Value True =
      To.isFloat() ? narrowFloat(E.real(F32, 1), To.element()) : E.constant(Bits, UINT64_MAX);
  for (Value &Result : Results)
    Result = E.select(Join(Result), True, 0);
  E.write(0, E.pack(Results));
}

void expandSelect(Expansion &E) {
  Type Of = E.type();
  E.write(0, E.compute(Op::Select, Of, {E.read(1, Of), E.read(2, Of), E.read(3, Pred)}));
}

void expandSelectBySign(Expansion &E) {
  Type Of = E.type(), Tested = E.type();
  Value Sign = E.read(3, Tested);
  if (E.take("ftz"))
    Sign = flushFloat(Sign, Tested);
  E.write(0,
          E.compute(Op::Select, Of,
                    {E.read(1, Of), E.read(2, Of), E.compute(Op::LessOrEqual, Tested, {0, Sign})}));
}

void expandTestClass(Expansion &E) {
  enum Class : uint8_t { Finite, Infinite, Number, NotANumber, Normal, Subnormal };
  size_t Wanted =
      E.needOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  Type Of = E.type();
  Value Size = E.compute(Op::Magnitude, Of, {E.read(1, Of)});
  Value Infinity = E.real(Of, __builtin_inf());
  // Magnitudes are in the order of their bits.
  if (Wanted < Normal)
    return E.write(0, Wanted == Finite     ? Size < Infinity
                      : Wanted == Infinite ? equals(Size, Infinity)
                      : Wanted == Number   ? Size <= Infinity
                                           : Infinity < Size);
  Value IsSubnormal = differs(flushFloat(Size, Of), Size);
  E.write(0, Wanted == Subnormal ? IsSubnormal : (Size < Infinity) & ~IsSubnormal);
}

} // namespace waste::ptx
