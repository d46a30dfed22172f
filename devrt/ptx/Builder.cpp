#include "devrt/ptx/Builder.h"

#include <bit>
#include <utility>

namespace waste::ptx {
namespace {

template <class Result> constexpr uint8_t BitsOf = 8 * sizeof(Result);
template <> constexpr uint8_t BitsOf<void> = 0;

using Role = RegisterInfo::Role;

/// Far above the largest kernels known.
constexpr size_t MaxRegisters = size_t{1} << 22;

Type unsignedTypeOf(Value X) { return X.bits() == 1 ? Pred : U32.resized(X.bits()); }

Value unsignedOperation(Op Id, Value X, Term Y) {
  return X.builder().compute(Id, unsignedTypeOf(X), {X, Y});
}

} // namespace

unsigned Value::bits() const { return Owner->function().Registers[Id].Bits; }

std::optional<uint64_t> Value::constant() const {
  const RegisterInfo &Info = Owner->function().Registers[Id];
  return Info.Kind == Role::Constant ? std::optional(Info.Constant) : std::nullopt;
}

Value Value::resized(unsigned Bits) const {
  if (Bits == bits())
    return *this;
  if (std::optional<uint64_t> Number = constant())
    return Owner->constant(Bits, *Number);
  return Owner->emitOne(Action::Resize, 0, {*this}, Bits);
}

Value Value::resized(unsigned Bits, Type As) const {
  return As.isSigned() && Bits > bits() ? Owner->emitOne(Action::SignExtend, 0, {*this}, Bits)
                                        : resized(Bits);
}

Value Term::get(Builder &B, unsigned Bits) const {
  if (Given && Given->bits() != Bits)
    B.fail("an operand has the wrong size");
  return Given ? *Given : B.constant(Bits, Number);
}

Address Address::operator+(int64_t Bytes) const {
  Address Moved = *this;
  Moved.Mode.Offset = static_cast<int64_t>(static_cast<uint64_t>(Mode.Offset) + Bytes);
  return Moved;
}

void Builder::fail(const std::string &Text) const { throw Problem{Line, Text}; }

void Builder::refuse(const std::string &What) const {
  throw Problem{Line, "wastecc does not support " + What, true};
}

Value Builder::newRegister(RegisterInfo Info) {
  if (Info.Bits != 1 && (Info.Bits < 8 || !std::has_single_bit(Info.Bits)))
    fail("no register has " + std::to_string(Info.Bits) + " bits");
  if (Built.Registers.size() == MaxRegisters)
    fail("the function is too large");
  Built.Registers.push_back(Info);
  return {*this, static_cast<Register>(Built.Registers.size() - 1)};
}

Value Builder::constant(unsigned Bits, uint64_t Number) {
  if (Bits < 64)
    Number &= (uint64_t{1} << Bits) - 1;
  auto [Entry, IsNew] = Constants.try_emplace({Bits, Number});
  if (IsNew)
    Entry->second = newRegister({static_cast<uint8_t>(Bits), Role::Constant, Number}).id();
  return {*this, Entry->second};
}

Value Builder::real(Type Float, double Number) {
  return Float == F64 ? constant(64, std::bit_cast<uint64_t>(Number))
                      : constant(32, std::bit_cast<uint32_t>(static_cast<float>(Number)));
}

Value Builder::variable(unsigned Bits) {
  return newRegister({static_cast<uint8_t>(Bits), Role::Variable});
}

Value Builder::variable(Value Initial) {
  Value Result = variable(Initial.bits());
  assign(Result, Initial);
  return Result;
}

void Builder::assign(Value Variable, Value Source) {
  emit(Action::Resize, 0, {Source});
  Built.Steps.back().Results = {Variable.id()};
}

Values Builder::emit(Action What, uint32_t Index, const Values &Arguments,
                     const std::vector<uint8_t> &ResultBits, const AccessMode &Mode) {
  Step Made{What, Index, {}, {}, Mode, At, What == Action::Label ? "" : std::exchange(Source, {})};
  Values Results;
  for (Value Argument : Arguments)
    Made.Arguments.push_back(Argument.id());
  for (uint8_t Bits : ResultBits) {
    Results.push_back(newRegister({Bits, Role::Temporary}));
    Made.Results.push_back(Results.back().id());
  }
  Built.Steps.push_back(std::move(Made));
  return Results;
}

Value Builder::compute(Op Id, Type For, std::initializer_list<Term> Arguments) {
  std::optional<uint32_t> Index = findOperation(Id, For);
  if (!Index)
    fail("the instruction does not take this type");
  const Operation &Row = operations()[*Index];
  Values Given;
  for (const Term &Argument : Arguments)
    Given.push_back(Argument.get(*this, Row.Parameters.at(Given.size()).bits()));
  return emitOne(Action::Compute, *Index, Given, Row.Result.bits());
}

Value Builder::select(Value Condition, Value IfTrue, Term IfFalse) {
  return compute(Op::Select, unsignedTypeOf(IfTrue), {IfTrue, IfFalse, Condition});
}

Value Builder::pack(const Values &Parts) {
  if (Parts.size() == 1)
    return Parts[0];
  size_t Bits = Parts.size() * Parts.at(0).bits();
  if (Parts[0].bits() < 8 || Bits > 128)
    fail("the parts do not make up a register");
  return emitOne(Action::Pack, 0, Parts, Bits);
}

Values Builder::unpack(Value Whole, unsigned PartBits) {
  if (Whole.bits() == PartBits)
    return {Whole};
  if (PartBits < 8 || Whole.bits() % PartBits)
    fail("the parts do not make up a register");
  return emit(Action::Unpack, 0, {Whole}, std::vector<uint8_t>(Whole.bits() / PartBits, PartBits));
}

Values Builder::load(const Address &From, unsigned Bits, unsigned Count) {
  if (Bits < 8)
    fail("memory cannot hold this type");
  return emit(Action::Load, 0, {From.Base}, std::vector<uint8_t>(Count, Bits), From.Mode);
}

void Builder::store(const Address &To, const Values &Data) {
  if (Data.at(0).bits() < 8)
    fail("memory cannot hold this type");
  Values Arguments{To.Base};
  Arguments.insert(Arguments.end(), Data.begin(), Data.end());
  emit(Action::Store, 0, Arguments, {}, To.Mode);
}

Value Builder::atomic(Update How, const Address &At, const Values &Operands) {
  Values Arguments{At.Base};
  Arguments.insert(Arguments.end(), Operands.begin(), Operands.end());
  return emit(Action::Atomic, static_cast<uint32_t>(How), Arguments,
              {static_cast<uint8_t>(Operands[0].bits())}, At.Mode)[0];
}

void Builder::when(Value Condition, const std::function<void()> &Body) {
  uint32_t After = newLabel();
  jump(After, {~Condition});
  Body();
  place(After);
}

void Builder::repeat(const std::function<Value()> &Body) {
  uint32_t Again = newLabel();
  place(Again);
  jump(Again, {Body()});
}

Value Builder::service(Service Id, const Values &Arguments) {
  constexpr uint8_t ResultBits[] = {
#define SERVICE(Id, Symbol, Result) BitsOf<Result>,
#include "devrt/ptx/Services.def"
  };
  auto Index = static_cast<uint32_t>(Id);
  if (ResultBits[Index])
    return emitOne(Action::Service, Index, Arguments, ResultBits[Index]);
  emit(Action::Service, Index, Arguments);
  return constant(32, 0);
}

Value Builder::fact(abi::LaunchFact Which, unsigned Component) {
  return service(Service::LaunchFact, {constant(32, Which + Component)});
}

Value Builder::shuffle(Value Mask, Value Offered, Term SourceLane) {
  Value Lane = SourceLane.get(*this, 32);
  Values Words;
  for (Value Word : unpack(Offered, 32))
    Words.push_back(service(Service::Shuffle, {Mask, Word, Lane}));
  return pack(Words);
}

Value Builder::ballot(Value Mask, Value Vote) {
  return service(Service::Ballot, {Mask, Vote.resized(32)});
}

Value operator+(Value X, Term Y) { return unsignedOperation(Op::Add, X, Y); }
Value operator-(Value X, Term Y) { return unsignedOperation(Op::Subtract, X, Y); }
Value operator*(Value X, Term Y) { return unsignedOperation(Op::Multiply, X, Y); }
Value operator/(Value X, Term Y) { return unsignedOperation(Op::Divide, X, Y); }
Value operator%(Value X, Term Y) { return unsignedOperation(Op::Remainder, X, Y); }
Value operator&(Value X, Term Y) { return unsignedOperation(Op::And, X, Y); }
Value operator|(Value X, Term Y) { return unsignedOperation(Op::Or, X, Y); }
Value operator^(Value X, Term Y) { return unsignedOperation(Op::Xor, X, Y); }
Value operator<<(Value X, Term Y) { return unsignedOperation(Op::ShiftLeft, X, Y); }
Value operator>>(Value X, Term Y) { return unsignedOperation(Op::ShiftRight, X, Y); }
Value operator<(Value X, Term Y) { return unsignedOperation(Op::Less, X, Y); }
Value operator<=(Value X, Term Y) { return unsignedOperation(Op::LessOrEqual, X, Y); }
Value operator~(Value X) { return X ^ UINT64_MAX; }
Value operator-(Value X) { return X.builder().constant(X.bits(), 0) - X; }
Value equals(Value X, Term Y) { return unsignedOperation(Op::Equal, X, Y); }
Value differs(Value X, Term Y) { return unsignedOperation(Op::NotEqual, X, Y); }

} // namespace waste::ptx
