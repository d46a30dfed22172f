// Moves between registers, and conversions between types.
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>

namespace waste::ptx {
namespace {

using Form = syntax::Operand::Form;

constexpr unsigned ToNearest = 0, TowardZero = 1;

/// Operations on integers start at this width.
Type atLeastWord(Type Integer) { return Integer.resized(std::max(32U, Integer.bits())); }

Value integerToInteger(Expansion &E, Value X, Type From, Type To) {
  if (E.take("sat"))
    X = clampToRange(X.resized(atLeastWord(From).bits(), From), From, To);
  return X.resized(To.bits(), From);
}

Value floatToInteger(Expansion &E, Value X, Type From, Type To) {
  E.ignore({"sat"});
  X = widenFloat(E.take("ftz") ? flushFloat(X, From) : X, From);
  if (unsigned Mode = E.rounding("i").value_or(TowardZero); Mode != TowardZero)
    X = E.compute(Op::ToIntegral, wideTypeOf(From), {X, Mode});
  Type Word = atLeastWord(To);
  Value Result = E.compute(From == F64 ? Op::DoubleToInteger : Op::SingleToInteger, Word, {X});
  Result = clampToRange(Result, Word, To);
  if (From == F64 && To != Word)
    Result = E.select(E.compute(Op::IsUnordered, F64, {X, X}),
                      E.constant(32, 1U << (To.bits() - 1)), Result);
  return Result.resized(To.bits());
}

/// A double holds 53 bits. So that a narrower type is rounded only once, the lowest bits of a
/// longer integer become one, which says whether any was set.
Value fitInDouble(Expansion &E, Value X, Type From) {
  constexpr uint64_t Exact = uint64_t{1} << 53, Lowest = 0x7ff;
  Value Fits = (From.isSigned() ? X + Exact : X) <= (From.isSigned() ? 2 * Exact : Exact);
  return E.select(Fits, X, (X | ((X & Lowest) + Lowest)) & ~Lowest);
}

/// Takes the modifiers of a conversion to a floating-point type, and returns what converts one
/// element.
std::function<Value(Value)> takeFloatConversion(Expansion &E, Type From, Type To) {
  return [&E, From, To, Integral = E.rounding("i"), Rounding = E.rounding().value_or(ToNearest),
          TiesAway = E.take("rna"), Flushes = E.take("ftz"), Saturates = E.take("sat"),
          Rectifies = E.take("relu"), StaysFinite = E.take("satfinite")](Value X) {
    if (!From.isFloat() && From.bits() == 64 && To.bits() < 32)
      X = fitInDouble(E, X, From);
    if (From.isFloat())
      X = widenFloat(Flushes && From == F32 ? flushFloat(X, From) : X, From);
    else
      X = E.compute(To == F32 || (From.bits() <= 16 && To != F64) ? Op::IntegerToSingle
                                                                  : Op::IntegerToDouble,
                    atLeastWord(From), {X.resized(atLeastWord(From).bits(), From), Rounding});
    Type Wide = F32.resized(X.bits());
    if (Integral)
      X = E.compute(Op::ToIntegral, Wide, {X, *Integral});
    if (Saturates)
      X = E.compute(Op::Saturate, Wide, {X});
    if (Rectifies)
      X = E.select(E.compute(Op::LessOrEqual, Wide, {X, 0}), E.real(Wide, 0), X);
    if (StaysFinite && (To.bits() > 8 || To.Kind == Type::Family::Ue8m0)) {
      Value Largest = E.real(Wide, To == F16    ? 0x1.ffcp15
                                   : To == Bf16 ? 0x1.fep127
                                   : To == Tf32 ? 0x1.ffcp127
                                                : 0x1p127);
      X = E.select(E.compute(Op::Less, Wide, {Largest, E.compute(Op::Magnitude, Wide, {X})}),
                   E.compute(Op::CopySign, Wide, {X, Largest}), X);
    }
    X = TiesAway ? E.compute(Op::ToTensorFloatAway, F32, {X}) : narrowFloat(X, To, Rounding);
    return Flushes && To == F32 ? flushFloat(X, To) : X;
  };
}

/// Elements of 4 bits are held in bytes.
Values splitElements(Expansion &E, Value Whole, Type Of) {
  if (Of.ElementBits >= 8)
    return E.unpack(Whole, Of.ElementBits);
  const Value Word = Whole.resized(32);
  return {(Word & 15).resized(8), (Word >> 4 & 15).resized(8)};
}

Value joinElements(Expansion &E, const Values &Parts, Type Of) {
  if (Of.ElementBits >= 8)
    return E.pack(Parts);
  Value Word = E.constant(32, 0);
  for (size_t I = 0; I < Parts.size(); ++I)
    Word = Word | Parts[I].resized(32) << 4 * I;
  return Word.resized(Of.bits());
}

/// For `.rs`: the sources, the lowest first, as singles that the format holds. PTX does not say how
/// two elements share their 16 random bits; the second takes them reversed.
Values readRoundedAtRandom(Expansion &E, Type To) {
  using enum Type::Family;
  struct Format {
    Type::Family Kind;
    unsigned FractionBits;
    double LeastNormal;
  };
  constexpr Format Formats[] = {{Float, 10, 0x1p-14}, {BFloat, 7, 0x1p-126}, {E4m3, 3, 0x1p-6},
                                {E5m2, 2, 0x1p-14},   {E2m3, 3, 1},          {E3m2, 2, 0x1p-2},
                                {E2m1, 1, 1}};
  const Format *Found = std::ranges::find(Formats, To.Kind, &Format::Kind);
  const bool IsPair = To.ElementBits == 16;
  if (Found == std::end(Formats) || To.Count != (IsPair ? 2 : 4) || To.ElementBits > 16)
    E.fail("the instruction does not take this type");
  Values Parts = IsPair ? Values{E.read(1, F32), E.read(2, F32)} : E.readAll(1, F32, To.Count);
  std::ranges::reverse(Parts);
  Values Shares = E.unpack(E.read(2 + IsPair, U32), To.Kind == E2m1 ? 8 : 16);
  if (To.Kind == E2m1)
    Shares = {E.pack({Shares[0], Shares[2]}), E.pack({Shares[1], Shares[3]})};
  for (size_t I = 0; I < Parts.size(); ++I) {
    const Value Share = Shares[IsPair ? I : I / 2].resized(32);
    const Value Random = IsPair  ? Share << (9 + Found->FractionBits)
                         : I % 2 ? Share << 16
                                 : E.compute(Op::Reverse, U32, {Share});
    Parts[I] = E.compute(Op::RoundAtRandom, F32,
                         {Parts[I], Random, Found->FractionBits, E.real(F32, Found->LeastNormal)});
  }
  return Parts;
}

/// Two saturated integers go to the bottom, and push the last operand up.
void expandPack(Expansion &E, Type To, Type From) {
  E.ignore({"sat", "b32"});
  Value Result = E.operandCount() > 3 ? E.read(3, U32) : E.constant(32, 0);
  if (To.bits() > 16)
    E.fail("the instruction does not take this type");
  for (size_t Position : {1, 2}) {
    Value Part = clampToRange(E.read(Position, From), From, To) & ((1U << To.bits()) - 1);
    Result = Result << To.bits() | Part;
  }
  E.write(0, Result);
}

} // namespace

void expandConvert(Expansion &E) {
  Type To = E.type(), From = E.type();
  if (E.take("pack"))
    return expandPack(E, To, From);
  if (To.bits() < 8 || To.bits() > 64 || From.bits() < 8 || From.bits() > 64)
    E.fail("the instruction does not take this type");
  if (!To.isFloat())
    return E.write(
        0, (From.isFloat() ? floatToInteger : integerToInteger)(E, E.read(1, From), From, To), To);

  Values Parts = From == F32 && E.take("rs") ? readRoundedAtRandom(E, To)
                                             : splitElements(E, E.read(1, From), From);
  if (Parts.size() < To.Count)
    Parts.insert(Parts.begin(), E.read(2, From));
  if (Parts.size() != To.Count)
    E.fail("the instruction does not take these types together");
  auto Convert = takeFloatConversion(E, From.element(), To.element());
  for (Value &Part : Parts)
    Part = Convert(Part);
  E.write(0, joinElements(E, Parts, To));
}

void expandMove(Expansion &E) {
  unsigned Length = E.vectorLength();
  Type Of = E.type();
  const syntax::Operand &To = E.operand(0), &From = E.operand(1);
  auto PartsIn = [&](const syntax::Operand &List) -> size_t {
    std::optional<Symbol> Named = List.Selector.empty() ? E.Known.find(List.Name) : std::nullopt;
    return List.Kind == Form::Braces                            ? List.Parts.size()
           : Named && Named->Kind == Symbol::Category::Register ? Named->VectorLength
                                                                : 1;
  };
  auto PartType = [&](const syntax::Operand &List) {
    if (PartsIn(List) == 0 || Of.bits() % PartsIn(List))
      E.fail("the parts do not make up a register");
    return U32.resized(Of.bits() / PartsIn(List));
  };
  if (Length > 1)
    E.writeAll(To, E.readAll(1, Of, Length));
  else if (To.Kind == Form::Braces || PartsIn(To) > 1)
    E.writeAll(To, E.unpack(E.read(From, Of), PartType(To).bits()));
  else if (From.Kind == Form::Braces || PartsIn(From) > 1)
    E.write(To, E.pack(E.readAll(From, PartType(From))));
  else
    E.write(To, E.read(From, Of), Of);
}

} // namespace waste::ptx
