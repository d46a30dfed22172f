// Floating-point arithmetic. The 16-bit types are computed as singles and rounded again, which
// gives the correctly rounded result since a single has more than twice their digits.
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>

namespace waste::ptx {
namespace {

constexpr unsigned ToNearest = 0;
/// What a tensor copy can put in place of the elements outside its tensor.
constexpr uint16_t OutOfBoundsNaN = 0x7ff7;

struct Arithmetic {
  std::string_view Opcode;
  unsigned SourceCount;
  Op Nearest;
  std::optional<Op> Directed = {};
  bool IsReciprocal = false; ///< Of the first source, or of what Nearest makes of it.
};

constexpr Arithmetic Table[] = {{"abs", 1, Op::Magnitude},
                                {"add", 2, Op::Add, Op::AddRounded},
                                {"copysign", 2, Op::CopySign},
                                {"cos", 1, Op::Cosine},
                                {"div", 2, Op::Divide, Op::DivideRounded},
                                {"ex2", 1, Op::Exp2},
                                {"fma", 3, Op::Fuse, Op::FuseRounded},
                                {"lg2", 1, Op::Log2},
                                {"mad", 3, Op::Fuse, Op::FuseRounded},
                                {"max", 2, Op::Max},
                                {"min", 2, Op::Min},
                                {"mul", 2, Op::Multiply, Op::MultiplyRounded},
                                {"neg", 1, Op::Negate},
                                {"rcp", 1, Op::Divide, Op::DivideRounded, true},
                                {"rsqrt", 1, Op::Root, {}, true},
                                {"sin", 1, Op::Sine},
                                {"sqrt", 1, Op::Root, Op::RootRounded},
                                {"sub", 2, Op::Subtract, Op::SubtractRounded},
                                {"tanh", 1, Op::Tanh}};

struct TinyFormat {
  Op Widen, Narrow;
};

TinyFormat tinyFormatOf(Type Of) {
  // In the order of Type::Family.
  constexpr TinyFormat Formats[] = {{Op::FromE4m3, Op::ToE4m3}, {Op::FromE5m2, Op::ToE5m2},
                                    {Op::FromE2m3, Op::ToE2m3}, {Op::FromE3m2, Op::ToE3m2},
                                    {Op::FromE2m1, Op::ToE2m1}, {Op::FromScale, Op::ToScale}};
  return Formats[static_cast<size_t>(Of.Kind) - static_cast<size_t>(Type::Family::E4m3)];
}

Value apply(Builder &B, Op Id, Type Of, const Values &X) {
  switch (X.size()) {
  case 1:
    return B.compute(Id, Of, {X[0]});
  case 2:
    return B.compute(Id, Of, {X[0], X[1]});
  case 3:
    return B.compute(Id, Of, {X[0], X[1], X[2]});
  default:
    return B.compute(Id, Of, {X[0], X[1], X[2], X[3]});
  }
}

/// One instruction's modifiers, and what it does to one element.
class FloatInstruction {
public:
  FloatInstruction(Expansion &E, const Arithmetic &Row, Type Of)
      : E(E), Row(Row), Of(Of), Wide(wideTypeOf(Of)),
        Rounding(Row.Directed ? E.rounding() : std::nullopt), IsApproximate(E.take("approx")),
        Flushes(E.take("ftz")), Saturates(E.take("sat")), Rectifies(E.take("relu")),
        KeepsNaN(E.take("NaN")), XorsSigns(E.take("xorsign")), TakesMagnitudes(E.take("abs")),
        DropsFill(Row.Opcode == "fma" && Of.bits() == 16 && E.take("oob")) {
    E.ignore({"full"});
  }

  Value operator()(const Values &Sources) {
    Value Result = evaluate(Sources);
    if (!DropsFill)
      return Result;
    auto IsFill = [](Value Factor) { return equals(Factor & INT16_MAX, OutOfBoundsNaN); };
    return E.select(~(IsFill(Sources[0]) | IsFill(Sources[1])), Result, 0);
  }

private:
  Value evaluate(Values Sources) {
    if (!Rounding && Of == Wide)
      contract(Sources);
    for (Value &Source : Sources)
      Source = widenFloat(Flushes ? flushFloat(Source, Of) : Source, Of);
    Value Result =
        Row.Nearest == Op::Min || Row.Nearest == Op::Max ? extreme(Sources) : calculate(Sources);
    // Exact functions such as __frsqrt_rn pass on the NaN of an approximation.
    if (IsApproximate && Of == F32)
      Result = E.compute(Op::AsGpuResult, Of, {Result});
    if (Saturates)
      Result = E.compute(Op::Saturate, Wide, {Result});
    if (Rectifies)
      Result = E.select(E.compute(Op::LessOrEqual, Wide, {Result, 0}), E.real(Wide, 0), Result);
    Result = narrowFloat(Result, Of);
    return Flushes ? flushFloat(Result, Of) : Result;
  }

  /// As a GPU's assembler does, makes one fused operation of a `mul` and an `add` or `sub`.
  void contract(Values &Sources) {
    auto Lasts = [&](Value X) {
      return E.function().Registers[X.id()].Kind != RegisterInfo::Role::Temporary;
    };
    if (Row.Nearest == Op::Multiply && !Saturates && std::ranges::all_of(Sources, Lasts))
      E.NewProduct = {0, Sources[0].id(), Sources[1].id()};
    if (Row.Nearest != Op::Add && Row.Nearest != Op::Subtract)
      return;
    for (size_t Side : {0, 1}) {
      auto Found = std::ranges::find(E.Products, Sources[Side].id(), &Expansion::Product::Result);
      if (Found == E.Products.end() || Value(E, Found->X).bits() != Of.bits())
        continue;
      Sources = {Value(E, Found->X), Value(E, Found->Y), Sources[1 - Side]};
      if (Value &Negated = Sources[Side ? 0 : 2]; Row.Nearest == Op::Subtract)
        Negated = E.compute(Op::Negate, Of, {Negated});
      return;
    }
  }

  Value calculate(Values Sources) {
    if (Sources.size() > Row.SourceCount)
      return apply(E, Op::Fuse, Wide, Sources);
    if (Row.IsReciprocal && Row.Nearest != Op::Divide)
      Sources = {apply(E, Row.Nearest, Wide, Sources)};
    if (Row.IsReciprocal)
      Sources.insert(Sources.begin(), E.real(Wide, 1));
    if (Rounding.value_or(ToNearest) != ToNearest) {
      Sources.push_back(E.constant(32, *Rounding));
      return apply(E, *Row.Directed, Wide, Sources);
    }
    Op Id = Row.IsReciprocal ? Op::Divide : Row.Nearest;
    if (Row.Nearest == Op::Fuse && Of.bits() == 16)
      Id = Of == F16 ? Op::FuseHalves : Op::FuseBFloats;
    if (Row.Opcode == "div" && IsApproximate)
      Id = Op::DivideQuickly;
    return apply(E, Id, Wide, Sources);
  }

  Value extreme(const Values &Sources) {
    auto Compared = [&](Value X) {
      return TakesMagnitudes ? E.compute(Op::Magnitude, Wide, {X}) : X;
    };
    Value Result = Compared(Sources[0]);
    for (size_t I = 1; I < Sources.size(); ++I) {
      Value Other = Compared(Sources[I]), Winner = E.compute(Row.Nearest, Wide, {Result, Other});
      Result = KeepsNaN ? E.select(E.compute(Op::IsUnordered, Wide, {Result, Other}),
                                   E.constant(32, INT32_MAX), Winner)
                        : Winner;
    }
    return XorsSigns ? E.compute(Op::CopySign, Wide, {Sources[0] ^ Sources[1], Result}) : Result;
  }

  Expansion &E;
  const Arithmetic &Row;
  Type Of, Wide;
  std::optional<unsigned> Rounding;
  bool IsApproximate, Flushes, Saturates, Rectifies, KeepsNaN, XorsSigns, TakesMagnitudes,
      DropsFill;
};

} // namespace

Value widenFloat(Value X, Type From) {
  if (From.bits() > 16)
    return X;
  Op Id = From.bits() <= 8 ? tinyFormatOf(From).Widen
          : From == Bf16   ? Op::FromBFloat
                           : Op::FromHalf;
  return X.builder().compute(Id, From, {X});
}

Value narrowFloat(Value X, Type To, unsigned Rounding) {
  Builder &B = X.builder();
  Type From = F32.resized(X.bits());
  if (To == Tf32)
    return B.compute(Op::ToTensorFloat, From, {X, Rounding});
  if (To == F16 && From == F32 && Rounding == ToNearest)
    return B.compute(Op::ToNearestHalf, From, {X});
  if (To.bits() == X.bits())
    return X;
  if (To.Kind == Type::Family::Ue8m0)
    return B.compute(Op::ToScale, From, {X, Rounding});
  if (To.bits() <= 8)
    return B.compute(tinyFormatOf(To).Narrow, From, {X});
  if (To == F64)
    return B.compute(Op::SingleToDouble, From, {X});
  return B.compute(To == F16    ? Op::ToHalf
                   : To == Bf16 ? Op::ToBFloat
                                : Op::DoubleToSingle,
                   From, {X, Rounding});
}

Value flushFloat(Value X, Type Of) {
  if (Of.bits() > 16)
    return X.builder().compute(Op::Flush, Of, {X});
  uint64_t Exponent = Of == F16 ? 0x7c00 : 0x7f80, Sign = 0x8000;
  return X.builder().select(equals(X & Exponent, 0), X & Sign, X);
}

void expandFloatArithmetic(Expansion &E, Type Of) {
  const Arithmetic *Row = std::ranges::find(Table, E.opcode(), &Arithmetic::Opcode);
  if (Row == std::end(Table) || !Of.isFloat() || Of.ElementBits < 16)
    E.fail("the instruction does not take this type");
  bool HasThirdSource =
      (Row->Nearest == Op::Min || Row->Nearest == Op::Max) && E.operandCount() > 3;

  // All sources but the last may have 16 bits.
  const Type OfFirst = Of == F32 && E.hasType() ? E.type() : Of;
  if (OfFirst != Of && OfFirst != F16 && OfFirst != Bf16)
    E.fail("the instruction does not take these types together");

  std::vector<Values> Elements(Of.Count);
  for (unsigned Source = 1; Source <= Row->SourceCount + HasThirdSource; ++Source) {
    Values Parts = OfFirst != Of && Source < Row->SourceCount
                       ? Values{widenFloat(E.read(Source, OfFirst), OfFirst)}
                       : E.unpack(E.read(Source, Of), Of.ElementBits);
    for (unsigned I = 0; I < Of.Count; ++I)
      Elements[I].push_back(Parts[I]);
  }
  FloatInstruction Apply(E, *Row, Of.element());
  Values Results;
  for (const Values &Sources : Elements)
    Results.push_back(Apply(Sources));
  E.write(0, E.pack(Results));
}

std::function<Value(Value, Value)> takeReduction(Expansion &E, Op Id, Type Of) {
  if (!Of.isFloat())
    return [&E, Id, Of](Value X, Value Y) { return E.compute(Id, Of, {X, Y}); };
  if (Of != F32 || (Id != Op::Min && Id != Op::Max))
    E.fail("the instruction does not take this type");
  return [Apply = FloatInstruction(E, *std::ranges::find(Table, Id, &Arithmetic::Nearest), Of)](
             Value X, Value Y) mutable { return Apply({X, Y}); };
}

void expandFloatOnly(Expansion &E) { expandFloatArithmetic(E, E.type()); }

} // namespace waste::ptx
