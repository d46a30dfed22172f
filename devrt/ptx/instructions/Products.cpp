// `mma`, `wmma.mma` and `wgmma`, which all become the one primitive that abi/MatrixForm.h
// describes.
#include "devrt/base/abi/MatrixForm.h"
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <bit>

namespace waste::ptx {
namespace {

using Element = abi::MatrixElement;
using abi::MatrixForm;
using Shape = std::array<unsigned, 3>;

constexpr unsigned TileLines = 8, LineBits = 128, WarpsInGroup = 4;

Element elementOf(Expansion &E, Type Written) {
  using enum Type::Family;
  constexpr Type ByElement[] = {
      F16,         Bf16, Tf32,        {E4m3, 8},     {E5m2, 8},    {E2m3, 8}, {E3m2, 8}, {E2m1, 4},
      {Signed, 8}, U8,   {Signed, 4}, {Unsigned, 4}, {Untyped, 1}, F64,       F32,       S32};
  const Type *Found = std::ranges::find(ByElement, Written);
  if (Found == std::end(ByElement))
    E.fail("the instruction does not take this type");
  return static_cast<Element>(Found - ByElement);
}

bool areCompatible(const MatrixForm &Form) {
  using enum Element;
  auto IsInteger = [](Element Kind) { return Kind >= S8 && Kind <= B1; };
  auto FitsA = [&](Element Sum) {
    if (IsInteger(Form.A) || Form.A == F64)
      return Sum == (Form.A == F64 ? F64 : S32);
    return Sum == F32 || (Sum == F16 && Form.A != Bf16 && Form.A != Tf32);
  };
  return Form.A <= F64 && bitsOf(Form.A) == bitsOf(Form.B) && FitsA(Form.C) && FitsA(Form.D) &&
         (Form.A == Form.B || (bitsOf(Form.A) <= 8 && IsInteger(Form.A) == IsInteger(Form.B)));
}

class Product {
public:
  /// The shape is that of one warp's part.
  Product(Expansion &E, Shape Size, Type D, Type A, Type B, Type C, unsigned Traits = 0) : E(E) {
    const auto [M, N, K] = Size;
    Form.A = elementOf(E, A);
    Form.B = elementOf(E, B);
    Form.C = elementOf(E, C);
    Form.D = elementOf(E, D);
    Form.Traits = Traits;
    if (!areCompatible(Form))
      E.fail("the instruction does not take these types together");
    const bool IsVolta = Size == Shape{8, 8, 4} && A == F16;
    const unsigned Bits = IsVolta ? 2 * LineBits : K * A.bits();
    const unsigned Step = Traits & MatrixForm::IsSparse || A == F64 ? 2 * LineBits : LineBits;
    if (!M || !N || !K || M % TileLines || N % TileLines || Bits % Step ||
        (Bits > abi::MaxDepth * LineBits && A != F64) || K > (A == F64 ? 16 : Bits) ||
        M > 4 * TileLines || N > abi::MaxStrips * TileLines ||
        M * N > abi::MaxSquares * TileLines * TileLines ||
        (Traits & MatrixForm::IsSparse && (M != 2 * TileLines || A == F64 || A.bits() == 1)))
      E.fail(quoted(E.opcode()) + " has no such shape for this type");
    Form.Bands = M / TileLines;
    Form.Strips = N / TileLines;
    Form.Depth = Bits / LineBits;
    Form.Rounding = A == F64 ? E.rounding().value_or(0) : 0;
    add(MatrixForm::InQuadPairs, IsVolta);
    add(MatrixForm::Saturates, E.take("satfinite") && D == S32);
    if (Form.A == Element::B1 && E.take("popc"))
      add(MatrixForm::CountsDiffering, E.needOneOf({"and", "xor"}));
  }

  void add(MatrixForm::Trait Trait, bool Holds = true) { Form.Traits |= Holds ? Trait : 0; }

  /// PTX lists the registers of A down its bands first.
  void readA(size_t Position, uint32_t Mask = UINT32_MAX) {
    const Values Words = readWords(Position, Form.wordsOfA(), Form.A, Mask);
    const unsigned Together = Form.A == Element::F64 ? 2 : 1;
    for (unsigned Band = 0; Band < Form.Bands; ++Band)
      for (unsigned Along = 0; Along < Form.depthOfA(); ++Along)
        Given.push_back(
            Words[(Along / Together * Form.Bands + Band) * Together + Along % Together]);
  }
  void readB(size_t Position, uint32_t Mask = UINT32_MAX) {
    append(readWords(Position, Form.wordsOfB(), Form.B, Mask));
  }
  /// The operands say which bytes count, and which lanes of a quad hold them: for A, one a band.
  void readScales(size_t Position, unsigned CountLog2) {
    add(MatrixForm::IsScaled);
    add(MatrixForm::ScalesAreE4m3, E.needOneOf({"ue8m0", "ue4m3"}));
    Form.ScalesLog2 = CountLog2;
    for (const unsigned Holders : {Form.Bands, Form.Strips}) {
      const Value Bytes = E.read(Position++, U32);
      const Values Selectors = E.readAll(Position++, U16, 2);
      const Value Own = Bytes >> Selectors[0].resized(32) * 8;
      const Value First = (E.lane() & ~3U) + Selectors[1].resized(32) * Holders;
      for (unsigned Band = 0; Band < Holders; ++Band)
        append({E.shuffle(E.constant(32, UINT32_MAX), Own, First + Band)});
    }
  }
  Value readDescriptor(size_t Position) {
    const Value Descriptor = E.read(Position, U64);
    append(E.unpack(Descriptor, 32));
    return Descriptor;
  }
  /// For the checks, once the form is complete.
  void noteRead(Value Descriptor, bool IsA) {
    const uint8_t Flags =
        (IsA ? abi::IsPerWarp : 0) |
        (Form.has(IsA ? MatrixForm::TransposesA : MatrixForm::TransposesB) ? abi::IsTransposed : 0);
    callAsync(
        E, {abi::AsyncOp::MatrixRead, static_cast<uint8_t>(IsA ? Form.Bands : Form.Strips), Flags},
        {{abi::From, Descriptor},
         {abi::Amount, E.constant(32, IsA ? Form.depthOfA() : Form.Depth)}});
  }
  void readMetadata(size_t Position) {
    append({E.read(Position, U32)});
    Form.Selector = immediate(Position + 1) & 3;
  }
  void append(const Values &Words) { Given.insert(Given.end(), Words.begin(), Words.end()); }

  int32_t immediate(size_t Position) {
    const std::optional<uint64_t> Number = E.read(Position, U32).constant();
    if (!Number)
      E.fail("operand " + std::to_string(Position + 1) + " of " + quoted(E.opcode()) +
             " must be a constant");
    return static_cast<int32_t>(*Number);
  }

  void addToC(size_t Position) {
    append(readWords(Position, Form.wordsOfC(), Form.C));
    Given.insert(Given.begin(), {E.constant(32, UINT32_MAX), E.constant(32, 0),
                                 E.constant(64, std::bit_cast<uint64_t>(Form))});
    const Values Words = E.emit(Action::Service, static_cast<uint32_t>(Service::Product), Given,
                                std::vector<uint8_t>(Form.wordsOfD(), 32));
    Values Registers;
    for (size_t I = 0; I < Words.size(); I += Form.D == Element::F64 ? 2 : 1)
      Registers.push_back(Form.D == Element::F64 ? E.pack({Words[I], Words[I + 1]}) : Words[I]);
    writeFragment(E, Registers);
  }

private:
  Values readWords(size_t Position, unsigned Count, Element Of, uint32_t Mask = UINT32_MAX) {
    const unsigned Together = Of == Element::F64 ? 2 : 1;
    Values Words;
    for (Value Register : readFragment(E, Position, 32 * Together, Count / Together))
      for (Value Word : E.unpack(Register, 32))
        Words.push_back(Mask == UINT32_MAX ? Word : Word & Mask);
    return Words;
  }

  Expansion &E;
  MatrixForm Form{};
  Values Given;
};

void multiplyInGroup(Expansion &E) {
  const bool IsSparse = E.take("sp");
  const bool AIsShared = E.operand(1).Kind != syntax::Operand::Form::Braces;
  const auto [M, N, K] = E.matrixShape();
  const Type D = E.type(), A = E.type(), B = E.type();
  if (M != 64 || K * A.bits() != (IsSparse ? 4 : 2) * LineBits || A == F64 || A.bits() == 4)
    E.fail("'wgmma' has no such shape for this type");
  Product Made(E, {M / WarpsInGroup, N, K}, D, A, B, D,
               MatrixForm::BIsShared | (IsSparse ? MatrixForm::IsSparse : 0));
  Made.add(MatrixForm::AIsShared, AIsShared);
  std::optional<Value> OfA;
  if (AIsShared)
    OfA = Made.readDescriptor(1);
  else
    Made.readA(1);
  const Value OfB = Made.readDescriptor(2);
  if (IsSparse)
    Made.readMetadata(3);
  size_t Next = IsSparse ? 5 : 3;
  Made.append({E.read(Next++, Pred).resized(32)});
  if (A.isFloat()) {
    Made.add(MatrixForm::Negates, (Made.immediate(Next) < 0) != (Made.immediate(Next + 1) < 0));
    Next += 2;
  }
  if (A.bits() == 16) {
    Made.add(MatrixForm::TransposesA, AIsShared && Made.immediate(Next++));
    Made.add(MatrixForm::TransposesB, Made.immediate(Next));
  }
  if (OfA)
    Made.noteRead(*OfA, true);
  Made.noteRead(OfB, false);
  Made.addToC(0);
}

/// Each warp makes its own rows as it issues a product. But a GPU starts it only once all four have
/// come, and it is done for all of them once any has waited.
void meetGroup(Expansion &E) {
  // That of a cooperative group's tile of the same threads.
  constexpr unsigned FirstBarrier = 24;
  const Value Group = *readSpecialRegister(E, "%warpid", "") / WarpsInGroup;
  E.service(
      Service::NamedBarrier,
      {Group + FirstBarrier, E.constant(32, WarpsInGroup * abi::WarpSize), E.constant(32, 0)});
}

} // namespace

unsigned takeScaleCount(Expansion &E, size_t Kind) {
  E.ignore({"block_scale"});
  if (Kind == 2)
    return 1 + E.needOneOf({"scale_vec::2X", "scale_vec::4X", "block32", "block16"}) % 2;
  E.ignore({Kind ? "scale_vec::2X" : "scale_vec::1X", "block32"});
  return Kind;
}

void expandMatrixMultiply(Expansion &E) {
  E.ignore({"sync", "aligned"});
  const bool IsSparse = E.takeOneOf({"sp", "sp::ordered_metadata"}).has_value();
  const Shape Size = E.matrixShape();
  const Type D = E.type(), A = E.type(), B = E.type(), C = E.type();
  const std::optional<size_t> Scaled =
      E.takeOneOf({"kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
  // A number of 4 bits in the middle of a byte is one of 6 bits.
  const bool HasBytes = Scaled == 0 || E.take("kind::f8f6f4");
  auto IsPadded = [&](Type Of) { return HasBytes && Of.Kind == Type::Family::E2m1; };
  auto Held = [&](Type Of) { return IsPadded(Of) ? Type{Type::Family::E2m3, 8} : Of; };
  auto MaskOf = [&](Type Of) { return IsPadded(Of) ? 0x3c3c3c3c : UINT32_MAX; };
  Product Made(E, Size, D, Held(A), Held(B), C, IsSparse ? MatrixForm::IsSparse : 0);
  const bool TransposesA = E.needOneOf({"row", "col"}), TransposesB = E.needOneOf({"col", "row"});
  if ((TransposesA || TransposesB) && (Size != Shape{8, 8, 4} || A != F16))
    E.fail("this shape of 'mma' takes only '.row.col'");
  Made.add(MatrixForm::TransposesA, TransposesA);
  Made.add(MatrixForm::TransposesB, TransposesB);
  Made.readA(1, MaskOf(A));
  Made.readB(2, MaskOf(B));
  if (IsSparse)
    Made.readMetadata(4);
  if (Scaled && (Size[0] != 16 || Size[1] != 8 || D != F32 || A.bits() > 8 || !A.isFloat()))
    E.fail("'mma' has no scales for this shape and type");
  if (Scaled)
    Made.readScales(IsSparse ? 6 : 4, takeScaleCount(E, *Scaled));
  Made.addToC(3);
}

void expandFragmentProduct(Expansion &E) {
  E.ignore({"row", "col"});
  const Shape Size = E.matrixShape();
  const Type D = E.type(), Second = E.type();
  const bool NamesFactors = E.hasType();
  const Type B = NamesFactors ? E.type() : F16, C = NamesFactors ? E.type() : Second;
  Product Made(E, Size, D, NamesFactors ? Second : F16, B, C);
  Made.add(MatrixForm::SumsByTile, B == Tf32);
  Made.readA(1);
  Made.readB(2);
  Made.addToC(3);
}

void expandWarpGroupMatrix(Expansion &E) {
  E.ignore({"sync", "aligned"});
  enum Kind : uint8_t { Multiply, Wait, Commit, Fence };
  const size_t Wanted = E.needOneOf({"mma_async", "wait_group", "commit_group", "fence"});
  if (Wanted == Multiply)
    multiplyInGroup(E);
  else if (Wanted == Commit)
    callAsync(E, {abi::AsyncOp::Commit, abi::MatrixGroups});
  else if (Wanted == Wait)
    waitForGroups(E, abi::MatrixGroups);
  if (Wanted == Wait || Wanted == Fence)
    meetGroup(E);
}

} // namespace waste::ptx
