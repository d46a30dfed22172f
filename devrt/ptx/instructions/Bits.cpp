// Logic, shifts and bit fields.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

/// Reads a count of bits, which `.wrap` takes modulo 32 and `.clamp` limits to 32.
Value readCount(Expansion &E, size_t Position, bool Wraps) {
  Value Count = E.read(Position, U32);
  return Wraps ? Count & 31 : E.compute(Op::Min, U32, {Count, 32});
}

bool takeWrap(Expansion &E) { return E.needOneOf({"clamp", "wrap"}); }

/// Only the low byte of a field's start or length counts.
Value readFieldSize(Expansion &E, size_t Position) { return E.read(Position, U32) & 0xff; }

} // namespace

void expandLogic(Expansion &E) {
  Type Of = E.type();
  Value X = E.read(1, Of);
  if (E.opcode() == "not")
    return E.write(0, ~X);
  if (E.opcode() == "cnot")
    return E.write(0, equals(X, 0).resized(Of.bits()));
  Op Id = E.opcode() == "and" ? Op::And : E.opcode() == "or" ? Op::Or : Op::Xor;
  E.write(0, E.compute(Id, Of, {X, E.read(2, Of)}));
}

void expandTruthTable(Expansion &E) {
  Type Of = E.type();
  Values Inputs{E.read(3, Of), E.read(2, Of), E.read(1, Of)};
  Value Table = E.read(4, Of);
  // Each input in turn chooses between neighbouring entries, which halves the table.
  Values Entries;
  for (unsigned Row = 0; Row < 8; ++Row)
    Entries.push_back(Table.constant() ? E.constant(32, -(*Table.constant() >> Row & 1))
                                       : -(Table >> Row & 1));
  for (Value Input : Inputs) {
    Values Chosen;
    for (size_t I = 0; I < Entries.size(); I += 2)
      Chosen.push_back(Entries[I] ^ (Input & (Entries[I] ^ Entries[I + 1])));
    Entries = Chosen;
  }
  std::optional<size_t> Joins = E.takeOneOf({"and", "or"});
  E.writePair(Entries[0], [&] {
    return E.compute(Joins == 0 ? Op::And : Op::Or, Pred,
                     {differs(Entries[0], 0), E.read(5, Pred)});
  });
}

void expandShift(Expansion &E) {
  Type Of = E.type();
  Op Id = E.opcode() == "shl" ? Op::ShiftLeft : Op::ShiftRight;
  E.write(0, E.compute(Id, Of, {E.read(1, Of), E.read(2, U32)}), Of);
}

void expandFunnelShift(Expansion &E) {
  Type Of = E.type();
  Op Id = E.needOneOf({"l", "r"}) ? Op::FunnelRight : Op::FunnelLeft;
  E.write(0, E.compute(Id, Of, {E.read(1, Of), E.read(2, Of), readCount(E, 3, takeWrap(E))}));
}

void expandCountOrReverse(Expansion &E) {
  Type Of = E.type();
  Op Id = E.opcode() == "popc"  ? Op::CountOnes
          : E.opcode() == "clz" ? Op::LeadingZeros
                                : Op::Reverse;
  E.write(0, E.compute(Id, Of, {E.read(1, Of)}));
}

void expandFindBit(Expansion &E) {
  Type Of = E.type();
  Value X = E.read(1, Of);
  if (Of.isSigned())
    X = X ^ E.compute(Op::ShiftRight, Of, {X, Of.bits() - 1});
  Value Zeros = E.compute(Op::LeadingZeros, Of, {X});
  E.write(0, E.take("shiftamt") ? E.select(differs(X, 0), Zeros, UINT32_MAX)
                                : E.constant(32, Of.bits() - 1) - Zeros);
}

void expandFindNthSet(Expansion &E) {
  Type Of = E.type();
  E.write(0, E.compute(Op::FindNthSet, Of, {E.read(1, Of), E.read(2, U32), E.read(3, S32)}));
}

void expandExtractField(Expansion &E) {
  Type Of = E.type();
  E.write(0, E.compute(Op::ExtractField, Of,
                       {E.read(1, Of), readFieldSize(E, 2), readFieldSize(E, 3)}));
}

void expandInsertField(Expansion &E) {
  Type Of = E.type();
  E.write(0, E.compute(Op::InsertField, Of,
                       {E.read(1, Of), E.read(2, Of), readFieldSize(E, 3), readFieldSize(E, 4)}));
}

void expandBitMask(Expansion &E) {
  Type Of = E.type();
  bool Wraps = takeWrap(E);
  E.write(0, E.compute(Op::InsertField, Of,
                       {UINT32_MAX, 0, readCount(E, 1, Wraps), readCount(E, 2, Wraps)}));
}

void expandExtend(Expansion &E) {
  Type Of = E.type();
  E.write(0, E.compute(Op::ExtractField, Of, {E.read(1, Of), 0, readCount(E, 2, takeWrap(E))}));
}

void expandPermute(Expansion &E) {
  // For each mode, the four plain selectors among which the operand's low bits choose.
  constexpr uint64_t Selectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                    0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                    0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  Type Of = E.type();
  Value Selector = E.read(3, Of);
  if (std::optional<size_t> Mode = E.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    Selector = (E.constant(64, Selectors[*Mode]) >> (Selector & 3) * 16).resized(32);
  E.write(0, E.compute(Op::Permute, Of, {E.read(1, Of), E.read(2, Of), Selector}));
}

} // namespace waste::ptx
