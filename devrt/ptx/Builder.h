// Appends steps to a function. Values have C++'s operators, which treat them as unsigned integers.
#pragma once

#include "devrt/ptx/Operations.h"
#include "devrt/ptx/Program.h"

#include <functional>
#include <map>

namespace waste::ptx {

class Builder;

class Value {
public:
  Value(Builder &Owner, Register Id) : Owner(&Owner), Id(Id) {}

  Register id() const { return Id; }
  Builder &builder() const { return *Owner; }
  unsigned bits() const;
  std::optional<uint64_t> constant() const;

  /// Cuts off, or extends with zeros.
  Value resized(unsigned Bits) const;
  /// Cuts off, or extends as a number of this type would be.
  Value resized(unsigned Bits, Type As) const;

private:
  Builder *Owner;
  Register Id;
};

using Values = std::vector<Value>;

/// A value, or a number that takes the width of the place where it is used.
class Term {
public:
  Term(Value Given) : Given(Given) {}
  Term(uint64_t Number) : Number(Number) {}
  Value get(Builder &B, unsigned Bits) const;

private:
  std::optional<Value> Given;
  uint64_t Number = 0;
};

Value operator+(Value X, Term Y);
Value operator-(Value X, Term Y);
Value operator*(Value X, Term Y);
Value operator/(Value X, Term Y);
Value operator%(Value X, Term Y);
Value operator&(Value X, Term Y);
Value operator|(Value X, Term Y);
Value operator^(Value X, Term Y);
Value operator<<(Value X, Term Y);
Value operator>>(Value X, Term Y);
Value operator<(Value X, Term Y);
Value operator<=(Value X, Term Y);
Value operator~(Value X);
Value operator-(Value X);
Value equals(Value X, Term Y);
Value differs(Value X, Term Y);

struct Address {
  Value Base;
  AccessMode Mode = {};

  Address operator+(int64_t Bytes) const;
  Address operator+(Value Bytes) const { return {Base + Bytes.resized(Base.bits()), Mode}; }
};

class Builder {
public:
  explicit Builder(Function &Built) : Built(Built) {}
  Builder(const Builder &) = delete;
  Builder &operator=(const Builder &) = delete;

  Function &function() const { return Built; }
  [[noreturn]] void fail(const std::string &Text) const;
  /// For valid PTX that wastecc cannot run.
  [[noreturn]] void refuse(const std::string &What) const;

  Value constant(unsigned Bits, uint64_t Number);
  Value real(Type Float, double Number);
  Value variable(unsigned Bits);
  Value variable(Value Initial);
  void assign(Value Variable, Value Source);

  Value compute(Op Id, Type For, std::initializer_list<Term> Arguments);
  Value select(Value Condition, Value IfTrue, Term IfFalse);
  Value pack(const Values &Parts);
  Values unpack(Value Whole, unsigned PartBits);

  Values load(const Address &From, unsigned Bits, unsigned Count);
  Value load(const Address &From, unsigned Bits) { return load(From, Bits, 1)[0]; }
  void store(const Address &To, const Values &Data);
  Value atomic(Update How, const Address &At, const Values &Operands);

  uint32_t newLabel() { return Built.LabelCount++; }
  void place(uint32_t Label) { emit(Action::Label, Label, {}); }
  void jump(uint32_t Label, const Values &Condition = {}) { emit(Action::Jump, Label, Condition); }
  void when(Value Condition, const std::function<void()> &Body);
  /// Repeats the body for as long as it returns true.
  void repeat(const std::function<Value()> &Body);

  /// A service that gives nothing gives a constant here.
  Value service(Service Id, const Values &Arguments = {});
  Value fact(abi::LaunchFact Which, unsigned Component = 0);
  Value lane() { return service(Service::Lane); }
  Value shuffle(Value Mask, Value Offered, Term SourceLane);
  Value ballot(Value Mask, Value Vote);

  Values emit(Action What, uint32_t Index, const Values &Arguments,
              const std::vector<uint8_t> &ResultBits = {}, const AccessMode &Mode = {});
  Value emitOne(Action What, uint32_t Index, const Values &Arguments, unsigned Bits) {
    return emit(What, Index, Arguments, {static_cast<uint8_t>(Bits)})[0];
  }

  uint32_t Line = 0; ///< In the PTX.
  Place At;
  std::string_view Source; ///< Goes to the next step.

private:
  Value newRegister(RegisterInfo Info);

  Function &Built;
  std::map<std::pair<unsigned, uint64_t>, Register> Constants;
};

} // namespace waste::ptx
