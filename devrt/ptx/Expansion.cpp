#include "devrt/ptx/Expansion.h"

#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace waste::ptx {
namespace {

using syntax::Operand;
using Form = Operand::Form;
using Category = Symbol::Category;

std::string dotted(std::string_view Modifier) { return quoted("." + std::string(Modifier)); }

Operand withoutDecoration(Operand Written) {
  Written.Selector = {};
  Written.IsNegated = false;
  return Written;
}

} // namespace

void Expansion::expand(const syntax::Instruction &Written) {
  Current = &Written;
  Source = Written.Text;
  Untaken = Written.Modifiers;
  OperandsUsed = 0;
  Meaning Expand = findMeaning(opcode());
  if (!Expand)
    fail("there is no instruction " + quoted(opcode()));

  auto Body = [&] {
    Expand(*this);
    finish();
  };
  if (!Written.Guard) {
    Body();
  } else if (Value Guard = read(*Written.Guard, Pred); opcode() == "bra") {
    Body();
    function().Steps.back().Arguments = {Guard.id()};
  } else {
    when(Guard, Body);
  }
  if (Written.Guard || opcode() == "call")
    Products.clear();
}

void Expansion::finish() {
  if (!Untaken.empty())
    refuse(quoted(opcode()) + " with " + dotted(Untaken[0]) + " in this form");
  if (OperandsUsed != operandCount())
    fail(quoted(opcode()) + " has too many operands");
  // One destination may be the source of another.
  for (auto &[Destination, Result] : Writes)
    if (Writes.size() > 1 && function().Registers[Result.id()].Kind == RegisterInfo::Role::Variable)
      Result = emitOne(Action::Resize, 0, {Result}, Result.bits());
  for (auto [Destination, Result] : Writes) {
    assign(Destination, Result);
    std::erase_if(Products, [Id = Destination.id()](const Product &Each) {
      return Each.Result == Id || Each.X == Id || Each.Y == Id;
    });
  }
  constexpr size_t MaxProducts = 32;
  if (std::optional<Product> Made = std::exchange(NewProduct, {});
      Made && MayFuse && Writes.size() == 1)
    if (Made->Result = Writes[0].first.id(); Made->Result != Made->X && Made->Result != Made->Y)
      Products.push_back(*Made);
  if (Products.size() > MaxProducts)
    Products.erase(Products.begin());
  Writes.clear();
}

bool Expansion::take(std::string_view Modifier) {
  auto Found = std::ranges::find(Untaken, Modifier);
  if (Found == Untaken.end())
    return false;
  Untaken.erase(Found);
  return true;
}

std::optional<size_t> Expansion::takeOneOf(Words Choices) {
  for (std::string_view Modifier : Untaken)
    if (const auto *Found = std::ranges::find(Choices, Modifier); Found != Choices.end()) {
      take(Modifier);
      return Found - Choices.begin();
    }
  return std::nullopt;
}

size_t Expansion::needOneOf(Words Choices) {
  std::optional<size_t> Found = takeOneOf(Choices);
  if (!Found)
    fail(quoted(opcode()) + " lacks a modifier such as " + dotted(*Choices.begin()));
  return *Found;
}

void Expansion::ignore(Words Modifiers) {
  for (std::string_view Pattern : Modifiers)
    std::erase_if(Untaken, [&](std::string_view Modifier) {
      return Pattern.ends_with('*') ? Modifier.starts_with(Pattern.substr(0, Pattern.size() - 1))
                                    : Modifier == Pattern;
    });
}

bool Expansion::hasType() const {
  return std::ranges::any_of(Untaken, [](auto Word) { return parseType(Word).has_value(); });
}

Type Expansion::type() {
  for (std::string_view Modifier : Untaken)
    if (std::optional<Type> Found = parseType(Modifier)) {
      take(Modifier);
      return *Found;
    }
  fail(quoted(opcode()) + " lacks a type that wastecc knows");
}

Space Expansion::space() {
  for (std::string_view Modifier : Untaken)
    if (std::optional<Space> Found = parseSpace(Modifier)) {
      take(Modifier);
      return *Found;
    }
  return Space::Generic;
}

unsigned Expansion::vectorLength() {
  std::optional<size_t> Found = takeOneOf({"v2", "v4", "v8"});
  return Found ? 2 << *Found : 1;
}

std::optional<unsigned> Expansion::rounding(std::string_view Suffix) {
  return Suffix.empty() ? takeOneOf({"rn", "rz", "rp", "rm"})
                        : takeOneOf({"rni", "rzi", "rpi", "rmi"});
}

std::array<unsigned, 3> Expansion::matrixShape() {
  for (std::string_view Modifier : Untaken) {
    std::array<unsigned, 3> Shape{};
    if (std::sscanf(std::string(Modifier).c_str(), "m%2un%3uk%3u", &Shape[0], &Shape[1],
                    &Shape[2]) == 3) {
      take(Modifier);
      return Shape;
    }
  }
  fail(quoted(opcode()) + " lacks a shape such as '.m16n8k8'");
}

const Operand &Expansion::operand(size_t Position) {
  if (Position >= operandCount())
    fail(quoted(opcode()) + " has too few operands");
  OperandsUsed = std::max(OperandsUsed, Position + 1);
  return Current->Operands[Position];
}

Value Expansion::registerOf(const Symbol &Named, const Operand &Written) {
  if (Named.Kind != Category::Register)
    fail(quoted(Written.Name) + " is not a register");
  size_t Component = 0;
  if (Named.VectorLength > 1 || !Written.Selector.empty()) {
    constexpr std::string_view Letters = "xyzwrgba";
    Component = Written.Selector.size() == 1 ? Letters.find(Written.Selector) : std::string::npos;
    if (Component == std::string::npos || (Component %= 4) >= Named.VectorLength)
      fail(quoted(Written.Name) + " has no such component");
  }
  return {*this, static_cast<Register>(Named.Index + Component)};
}

bool Expansion::isShared(const Symbol &Named) const {
  return Named.Kind == Category::Variable &&
         Known.Outside.Whole.Variables[Named.Index].Where == Space::Shared;
}

Value Expansion::genericAddress(const Symbol &Named) {
  switch (Named.Kind) {
  case Category::Variable:
    return emitOne(Action::VariableAddress, Named.Index, {}, 64);
  case Category::Local:
    return emitOne(Action::LocalAddress, Named.Index, {}, 64);
  case Category::KernelParameter:
    return emitOne(Action::ParamsAddress, Named.Index, {}, 64);
  case Category::Function:
    return genericAddress(Known.get(FunctionAddressesName)) + offsetOfFunction(Named.Index);
  default:
    fail("expected a variable");
  }
}

Value Expansion::offsetOfElement(const Symbol &Array, const Operand &Written) {
  const Operand &Index = Written.Parts[0];
  unsigned Size = Array.Element.bits() / 8;
  return Index.Kind == Form::Integer ? constant(64, Index.Bits * Size) : read(Index, S64) * Size;
}

Value Expansion::readName(const Operand &From, Type As) {
  std::optional<Symbol> Named = Known.find(From.Name);
  if (!Named)
    if (std::optional<Value> Special = readSpecialRegister(*this, From.Name, From.Selector))
      return *Special;
  Named = Known.get(From.Name);
  if (Named->Kind == Category::Register)
    return registerOf(*Named, From);

  // An address in the symbol's own space, which differs from the generic one only for shared.
  Value Result = genericAddress(*Named);
  if (isShared(*Named))
    Result = Result - service(Service::SharedBase);
  else if (As.bits() < 64)
    refuse("32-bit addresses outside shared memory");
  return From.Parts.empty() ? Result : Result + offsetOfElement(*Named, From);
}

Value Expansion::read(const Operand &From, Type As) {
  if (From.Kind == Form::Integer || From.Kind == Form::Single || From.Kind == Form::Double)
    return constant(As.bits(), As == Pred ? From.Bits != 0 : From.bitsAs(As));
  if (From.Kind == Form::Braces && From.Parts.size() == 1)
    return read(From.Parts[0], As);
  if (From.Kind != Form::Name)
    fail("expected a register or a number");
  Value Result = readName(From, As);
  if ((Result.bits() == 1) != (As == Pred) || (From.IsNegated && As != Pred))
    fail(quoted(From.Name) + (As == Pred ? " is not a predicate" : " cannot stand here"));
  if (From.Bits)
    Result = Result + From.Bits;
  return From.IsNegated ? ~Result : Result.resized(As.bits(), As);
}

Value Expansion::readWhole(size_t Position, Type As) {
  return read(withoutDecoration(operand(Position)), As);
}

Values Expansion::readAll(const Operand &From, Type As) {
  Values Results;
  if (From.Kind == Form::Braces) {
    for (const Operand &Part : From.Parts)
      Results.push_back(Part.Name == "_" ? constant(As.bits(), 0) : read(Part, As));
    return Results;
  }
  std::optional<Symbol> Named = From.Selector.empty() ? Known.find(From.Name) : std::nullopt;
  if (!Named && From.Selector.empty() && hasComponents(From.Name)) {
    for (std::string_view Component : {"x", "y", "z", "w"})
      Results.push_back(readSpecialRegister(*this, From.Name, Component)->resized(As.bits()));
    return Results;
  }
  if (!Named || Named->Kind != Category::Register || Named->VectorLength == 1)
    return {read(From, As)};
  for (uint32_t I = 0; I < Named->VectorLength; ++I)
    Results.push_back(Value(*this, Named->Index + I).resized(As.bits()));
  return Results;
}

Values Expansion::readAll(size_t Position, Type As, size_t Count) {
  Values Results = readAll(operand(Position), As);
  if (Results.size() != Count)
    fail("expected a list of " + std::to_string(Count));
  return Results;
}

void Expansion::write(const Operand &To, Value Result, Type As) {
  if (To.Kind == Form::Braces && To.Parts.size() == 1)
    return write(To.Parts[0], Result, As);
  if (To.Kind != Form::Name || To.IsNegated || To.Bits)
    fail("the destination must be a register");
  if (To.Name == "_")
    return;
  Value Destination = registerOf(Known.get(To.Name), To);
  if ((Destination.bits() == 1) != (Result.bits() == 1))
    fail(quoted(To.Name) + (Result.bits() == 1 ? " is not a predicate" : " is a predicate"));
  Writes.emplace_back(Destination, Result.resized(Destination.bits(), As));
}

void Expansion::writeWhole(size_t Position, Value Result) {
  write(withoutDecoration(operand(Position)), Result);
}

void Expansion::writeAll(const Operand &To, const Values &Results, Type As) {
  if (To.Kind == Form::Braces ? To.Parts.size() != Results.size() : Results.size() > 4)
    fail("expected a list of " + std::to_string(Results.size()));
  for (size_t I = 0; I < Results.size(); ++I) {
    Operand Part = To.Kind == Form::Braces ? To.Parts[I] : To;
    if (To.Kind != Form::Braces && Results.size() > 1)
      Part.Selector = std::string_view("xyzw").substr(I, 1);
    write(Part, Results[I], As);
  }
}

void Expansion::writePair(const Value &First, const std::function<Value()> &Second) {
  const Operand &To = operand(0);
  write(To.Kind == Form::Pair ? To.Parts[0] : To, First);
  if (To.Kind == Form::Pair)
    write(To.Parts[1], Second());
}

Address Expansion::address(size_t Position, Space Where) {
  const Operand &Written = operand(Position);
  bool IsElement = Written.Selector == "[]";
  if (!IsElement && (Written.Kind != Form::Brackets || Written.Parts.size() != 1))
    fail("expected an address in brackets");
  Operand Base = IsElement ? Written : Written.Parts[0];
  auto Offset = static_cast<int64_t>(Base.Kind == Form::Name ? std::exchange(Base.Bits, 0) : 0);

  if (std::optional<Symbol> Named = Known.find(Base.Name);
      Named && Named->Kind != Category::Register) {
    Address Start{genericAddress(*Named),
                  {Offset, Where == Space::Shared ? Space::Generic : Where}};
    if (!IsElement)
      return Start;
    Value Skipped = offsetOfElement(*Named, Written);
    return Skipped.constant() ? Start + static_cast<int64_t>(*Skipped.constant()) : Start + Skipped;
  }
  return {read(Base, Where == Space::Shared ? U32 : U64), {Offset, Where}};
}

Value Expansion::carry() { return {*this, Known.get(CarryName).Index}; }

uint32_t Expansion::label(std::string_view Name) {
  Symbol Named = Known.get(Name);
  if (Named.Kind != Category::Label)
    fail(quoted(Name) + " is not a label");
  return Named.Index;
}

} // namespace waste::ptx
