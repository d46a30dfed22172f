// The video instructions, which work on selected bytes and halves of their operands, in arithmetic
// wide enough that nothing overflows before it is saturated.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

struct Field {
  unsigned Start = 0, Length = 32;
};

/// A selector such as `.b2` or `.h1`.
Field fieldOf(Expansion &E, size_t Position) {
  std::string_view Selector = E.operand(Position).Selector;
  if (Selector.empty())
    return {};
  unsigned Length = Selector[0] == 'b' ? 8 : 16, Start = (Selector.back() - '0') * Length;
  if (Selector.size() != 2 || (Selector[0] != 'b' && Selector[0] != 'h') || Start >= 32)
    E.fail("there is no selector " + quoted(Selector));
  return {Start, Length};
}

Value readField(Expansion &E, size_t Position, Type As) {
  Field Part = fieldOf(E, Position);
  return E.compute(Op::ExtractField, As, {E.readWhole(Position, As), Part.Start, Part.Length})
      .resized(64, As);
}

/// The digits of a selector such as `.b3210`, lowest element first.
std::vector<unsigned> elementsOf(Expansion &E, size_t Position, unsigned Count, unsigned First) {
  std::string_view Selector = E.operand(Position).Selector;
  std::vector<unsigned> Elements;
  for (unsigned I = 0; Selector.empty() && I < Count; ++I)
    Elements.push_back(First + I);
  for (size_t At = Selector.size(); At > 1; --At)
    Elements.push_back(Selector[At - 1] - '0');
  bool IsSource = Position != 0;
  for (unsigned Element : Elements)
    if (Element >= Count << IsSource)
      Elements.clear();
  if (Elements.empty() || (IsSource && Elements.size() != Count))
    E.fail("there is no selector " + quoted(Selector));
  return Elements;
}

/// Takes the operation's own modifiers, and returns what does it to signed numbers.
std::function<Value(Value, Value)> takeOperation(Expansion &E, Type Wide) {
  std::string_view Name = E.opcode().substr(1, 3);
  if (Name == "set")
    return [Compare = takeComparison(E, Wide)](Value X, Value Y) {
      return Compare(X, Y).resized(X.bits());
    };
  if (Name == "shl" || Name == "shr")
    return [&E, Name, Wide, Wraps = E.needOneOf({"clamp", "wrap"})](Value X, Value Y) {
      Value Count = Wraps ? Y.resized(32) & 31 : E.compute(Op::Min, U32, {Y.resized(32), 32});
      // The GPU's intermediate result has 34 bits.
      return Name == "shl" ? E.compute(Op::ExtractField, Wide, {X << Count, 0, 34})
                           : E.compute(Op::ShiftRight, Wide, {X, Count});
    };
  return [&E, Name, Wide](Value X, Value Y) {
    if (Name == "min" || Name == "max")
      return E.compute(Name == "min" ? Op::Min : Op::Max, Wide, {X, Y});
    Value Result = Name == "add" || Name == "avr" ? X + Y : X - Y;
    if (Name == "abs")
      return E.compute(Op::Max, Wide, {Result, -Result});
    if (Name != "avr")
      return Result;
    // Halves round away from zero.
    Value IsNatural = E.compute(Op::LessOrEqual, Wide, {0, Result}).resized(Wide.bits());
    return E.compute(Op::ShiftRight, Wide, {Result + IsNatural, 1});
  };
}

Type takeResultType(Expansion &E) { return E.opcode().starts_with("vset") ? U32 : E.type(); }

} // namespace

void expandScalarVideo(Expansion &E) {
  Type To = takeResultType(E), First = E.type(), Second = E.type();
  Value X = readField(E, 1, First), Y = readField(E, 2, Second);
  Value Result = takeOperation(E, S64)(X, Y);
  Field Merged = fieldOf(E, 0);
  if (E.take("sat"))
    Result = clampToRange(Result, S64, To.resized(Merged.Length));
  if (std::optional<size_t> Next = E.takeOneOf({"add", "min", "max"})) {
    constexpr Op Ids[] = {Op::Add, Op::Min, Op::Max};
    Result = E.compute(Ids[*Next], S64, {Result, E.read(3, To).resized(64, To)});
  }
  Result = Result.resized(32);
  if (E.operandCount() > 3 || Merged.Length < 32)
    Result = E.compute(Op::InsertField, U32, {Result, E.read(3, U32), Merged.Start, Merged.Length});
  E.writeWhole(0, Result);
}

void expandVideoMultiplyAdd(Expansion &E) {
  E.type();
  Type First = E.type(), Second = E.type();
  bool NegatesProduct = E.operand(1).IsNegated != E.operand(2).IsNegated;
  bool NegatesAddend = E.operand(3).IsNegated;
  bool IsSigned = First.isSigned() || Second.isSigned() || NegatesProduct || NegatesAddend;
  Type Wide = IsSigned ? S64 : U64;

  Value X = readField(E, 1, First), Product = X * readField(E, 2, Second);
  Value Addend = E.readWhole(3, U32);
  Addend = (NegatesAddend ? ~Addend : Addend).resized(64, Wide);
  Value Result = (NegatesProduct ? -Product : Product) + Addend + (E.take("po") || NegatesAddend);
  if (std::optional<size_t> Scale = E.takeOneOf({"shr7", "shr15"}))
    Result = E.compute(Op::ShiftRight, Wide, {Result, *Scale ? 15U : 7U});
  E.write(0, (E.take("sat") ? clampToRange(Result, Wide, Wide.resized(32)) : Result).resized(32));
}

void expandPackedVideo(Expansion &E) {
  unsigned Count = E.opcode().back() - '0', Bits = 32 / Count;
  Type To = takeResultType(E), First = E.type(), Second = E.type();
  Values Sources = E.unpack(E.readWhole(1, U32), Bits);
  for (Value Part : E.unpack(E.readWhole(2, U32), Bits))
    Sources.push_back(Part);
  std::vector<unsigned> X = elementsOf(E, 1, Count, 0), Y = elementsOf(E, 2, Count, Count);
  auto Apply = takeOperation(E, S32);
  bool Saturates = E.take("sat"), Accumulates = E.take("add");

  Value Result = E.read(3, U32);
  for (unsigned I : elementsOf(E, 0, Count, 0)) {
    Value Left = Sources[X[I]].resized(32, First);
    Value Part = Apply(Left, Sources[Y[I]].resized(32, Second));
    if (Saturates)
      Part = clampToRange(Part, S32, To.resized(Bits));
    Result = Accumulates ? Result + Part
                         : E.compute(Op::InsertField, U32, {Part, Result, I * Bits, Bits});
  }
  E.writeWhole(0, Result);
}

} // namespace waste::ptx
