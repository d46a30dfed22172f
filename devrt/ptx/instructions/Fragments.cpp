// The instructions that move a warp's matrices between memory and registers. abi/MatrixForm.h has
// the layout of `mma`. That of `wmma` fragments is not specified; ours is the same, with more
// tiles.
//
// A line of a tile is 16 bytes, and a quad of lanes holds it. So where lines lie along memory, a
// tile moves in eight pieces; and a tile of halves that lies the other way does too, and is
// transposed.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

constexpr unsigned TileLines = 8, QuadSize = 4;

class Warp {
public:
  explicit Warp(Expansion &E)
      : E(E), Lane(E.lane()), Quad(Lane / QuadSize), InQuad(Lane % QuadSize),
        Everyone(E.constant(32, UINT32_MAX)) {
    E.ignore({"sync", "aligned"});
  }

  /// The instruction is one for the whole warp, so it follows or precedes what any lane does.
  void meet() const { E.ballot(Everyone, E.constant(1, 0)); }

  /// The lane's word of the line that its quad has the address of.
  Address inLine(Address Line) const {
    Line.Mode.IsByQuads = true;
    return Line + InQuad * sizeof(uint32_t);
  }

  /// The same for a matrix of `ldmatrix`, whose lines other lanes name.
  Address inNamedLine(const Address &Named, unsigned Matrix) const {
    return inLine({E.shuffle(Everyone, Named.Base, Quad + Matrix * TileLines), Named.Mode});
  }

  /// Lane 4g+t gets [2t][g] and [2t+1][g] of a tile of 16-bit elements.
  Value transpose(Value Tile) const {
    const Value First = InQuad * (2 * QuadSize) + Quad / 2;
    const Value Even = E.shuffle(Everyone, Tile, First);
    const Value Odd = E.shuffle(Everyone, Tile, First + QuadSize);
    return E.select(differs(Quad & 1, 0), (Even >> 16) | (Odd & 0xffff0000),
                    (Even & 0xffff) | (Odd << 16));
  }

  /// Element Index of a line that another lane names. It has 16 elements of so many bits.
  Value elementOf(const Address &Named, Value Namer, Value Index, unsigned Bits) const {
    const Address Line{E.shuffle(Everyone, Named.Base, Namer), Named.Mode};
    const Value Start = Index * Bits;
    Value Bytes = E.load(Line + Start / 8, 8).resized(32);
    if (8 % Bits != 0)
      Bytes = Bytes | E.load(Line + (Start + (Bits - 1)) / 8, 8).resized(32) << 8;
    return (Bytes >> (Start & 7) & ((1U << Bits) - 1)).resized(8);
  }

  Expansion &E;
  const Value Lane, Quad, InQuad, Everyone;
};

/// Moves a fragment of `wmma`.
class FragmentMove {
public:
  FragmentMove(Expansion &E, bool Stores) : E(E), Lanes(E), Stores(Stores) {
    const char Matrix = "abcc"[E.needOneOf({"a", "b", "c", "d"})];
    const auto [M, N, K] = E.matrixShape();
    IsB = Matrix == 'b';
    Bits = E.type().bits();
    PerLane = Matrix == 'c' ? 2 : std::max(1U, 32 / Bits);
    Lines = IsB ? N : M;
    Length = Matrix == 'c' ? N : K;
    LinesAreContiguous = E.needOneOf({"col", "row"}) != IsB;
    if (Bits > 64 || PerLane * Bits < 32 || !Lines || !Length || Lines % TileLines ||
        Length % (QuadSize * PerLane) || (Bits < 8 && !LinesAreContiguous))
      E.fail("'wmma' has no such shape for this type");
  }

  void expand() {
    const Address Start = E.address(!Stores, E.space());
    const Value Stride =
        E.operandCount() > 2 ? E.read(2, U32) : E.constant(32, LinesAreContiguous ? Length : Lines);
    const Value Pitch = Bits < 8 ? Stride / (8 / Bits) : Stride * (Bits / 8);
    const unsigned Bands = Lines / TileLines, Steps = Length / (QuadSize * PerLane);
    const unsigned RegisterBits = std::max(32U, Bits);
    if (Stores)
      Registers = readFragment(E, 1, RegisterBits, Bands * Steps * PerLane * Bits / RegisterBits);
    Lanes.meet();
    for (unsigned I = 0; I < Bands * Steps; ++I)
      moveTile(Start, Pitch, (IsB ? I / Steps : I % Bands) * TileLines,
               (IsB ? I % Steps : I / Bands) * QuadSize * PerLane);
    Lanes.meet();
    if (!Stores)
      writeFragment(E, Registers);
  }

private:
  void moveTile(const Address &Start, Value Pitch, unsigned FirstLine, unsigned FirstPlace) {
    const auto [Across, Along] =
        LinesAreContiguous ? std::pair(FirstLine, FirstPlace) : std::pair(FirstPlace, FirstLine);
    const Address Corner = Start + Pitch * Across + int64_t{Along} * Bits / 8;
    if (PerLane * Bits == 32 && (LinesAreContiguous || Bits == 16)) {
      const Address Own = Lanes.inLine(Corner + Lanes.Quad * Pitch);
      auto Turned = [&](Value Tile) { return LinesAreContiguous ? Tile : Lanes.transpose(Tile); };
      if (Stores)
        return E.store(Own, {Turned(Registers[Stored++])});
      return Registers.push_back(Turned(E.load(Own, 32)));
    }
    if (Bits == 32 && PerLane == 2 && LinesAreContiguous)
      return moveSquare(Lanes.inLine(Corner + Lanes.Quad * Pitch));
    const Value Size = E.constant(32, Bits / 8);
    const Value LineStep = LinesAreContiguous ? Pitch : Size;
    const Value PlaceStep = LinesAreContiguous ? Size : Pitch;
    const Address First = Corner + (Lanes.Quad * LineStep + Lanes.InQuad * PerLane * PlaceStep);
    Values Elements;
    for (unsigned I = 0; I < PerLane; ++I)
      if (const Address Own = First + PlaceStep * I; Stores)
        E.store(Own, {Registers[Stored++]});
      else
        Elements.push_back(E.load(Own, Bits));
    if (!Stores && Bits < 32)
      Elements = {E.pack(Elements)};
    Registers.insert(Registers.end(), Elements.begin(), Elements.end());
  }

  /// A lane has two neighbouring columns, and memory takes the left half of each row, then the
  /// right.
  void moveSquare(const Address &Left) {
    constexpr int64_t LineBytes = 16;
    const Value First = Lanes.Quad * QuadSize, InQuad = Lanes.InQuad;
    auto Choose = [&](Value Second, const Values &Pair, Value From) {
      const Value IfFirst = E.shuffle(Lanes.Everyone, Pair[0], From);
      return E.select(differs(Second, 0), E.shuffle(Lanes.Everyone, Pair[1], From), IfFirst);
    };
    if (Stores) {
      const Values Columns{Registers[Stored], Registers[Stored + 1]};
      Stored += 2;
      for (unsigned Half = 0; Half < 2; ++Half)
        E.store(Left + Half * LineBytes,
                {Choose(InQuad & 1, Columns, First + InQuad / 2 + 2 * Half)});
      return;
    }
    const Values Halves{E.load(Left, 32), E.load(Left + LineBytes, 32)};
    for (unsigned Parity = 0; Parity < 2; ++Parity)
      Registers.push_back(Choose(InQuad & 2, Halves, First + (InQuad & 1) * 2 + Parity));
  }

  Expansion &E;
  const Warp Lanes;
  const bool Stores;
  bool IsB, LinesAreContiguous;
  unsigned Bits, PerLane; ///< Of elements, and how many a lane has of a tile or a square.
  unsigned Lines, Length; ///< Rows and columns of A or C, but columns and rows of B.
  Values Registers;
  size_t Stored = 0;
};

unsigned takeMatrixCount(Expansion &E) { return 1 << E.needOneOf({"x1", "x2", "x4"}); }

/// Lane 4g+t gets elements 4t to 4t+3 of line g. Or else, transposed, elements g and then g+8 of
/// the lines 4t to 4t+3.
Values loadBytes(const Warp &Lanes, const Address &Named, bool Transposes) {
  Expansion &E = Lanes.E;
  const unsigned Packed = takePackedBits(E), Bits = Packed ? Packed : 8;
  if (Transposes)
    E.needOneOf({"trans"});
  if (!Packed)
    E.needOneOf({"b8"});
  Values Tiles;
  for (unsigned Tile = 0, Count = takeMatrixCount(E) << Transposes; Tile < Count; ++Tile) {
    Values Bytes;
    for (unsigned Byte = 0; Byte < QuadSize; ++Byte) {
      const Value Own = Lanes.InQuad * QuadSize + Byte;
      Bytes.push_back(Transposes
                          ? Lanes.elementOf(Named, Own + Tile / 2 * 2 * TileLines,
                                            Lanes.Quad + Tile % 2 * TileLines, Bits)
                          : Lanes.elementOf(Named, Lanes.Quad + Tile * TileLines, Own, Bits));
    }
    Tiles.push_back(E.pack(Bytes));
  }
  return Tiles;
}

/// Lane 4g+t has element g of the lines 2t and 2t+1, and then their element g+8.
void storeBytes(const Warp &Lanes, const Address &Named, unsigned Matrix, Value Tile) {
  Expansion &E = Lanes.E;
  const Values Bytes = E.unpack(Tile, 8);
  for (unsigned Odd = 0; Odd < 2; ++Odd) {
    const Value Namer = Lanes.InQuad * 2 + (Matrix * TileLines + Odd);
    const Address Own =
        Address{E.shuffle(Lanes.Everyone, Named.Base, Namer), Named.Mode} + Lanes.Quad;
    E.store(Own, {Bytes[Odd]});
    E.store(Own + TileLines, {Bytes[2 + Odd]});
  }
}

Values loadHalves(const Warp &Lanes, const Address &Named) {
  Expansion &E = Lanes.E;
  E.needOneOf({"b16"});
  const bool Transposes = E.take("trans");
  Values Tiles;
  for (unsigned Matrix = 0, Count = takeMatrixCount(E); Matrix < Count; ++Matrix) {
    const Value Tile = E.load(Lanes.inNamedLine(Named, Matrix), 32);
    Tiles.push_back(Transposes ? Lanes.transpose(Tile) : Tile);
  }
  return Tiles;
}

} // namespace

Values readFragment(Expansion &E, size_t Position, unsigned Bits, unsigned Count) {
  Values Registers = E.readAll(E.operand(Position), U32.resized(Bits));
  if (E.opcode() == "wmma" ? Registers.size() < Count : Registers.size() != Count)
    E.fail("expected a list of " + std::to_string(Count));
  Registers.erase(Registers.begin() + Count, Registers.end());
  return Registers;
}

void writeFragment(Expansion &E, Values Registers) {
  for (size_t I = 0; E.opcode() == "wmma" && Registers.size() < E.operand(0).Parts.size(); ++I)
    Registers.push_back(Value(Registers[I]));
  E.writeAll(E.operand(0), Registers);
}

unsigned takePackedBits(Expansion &E) {
  return E.take("b8x16") ? 4 + 2 * E.needOneOf({"b4x16_p64", "b6x16_p32"}) : 0;
}

void expandWarpMatrix(Expansion &E) {
  E.ignore({"sync", "aligned"});
  enum Kind : uint8_t { Load, Store, Multiply };
  if (const size_t Wanted = E.needOneOf({"load", "store", "mma"}); Wanted == Multiply)
    expandFragmentProduct(E);
  else
    FragmentMove(E, Wanted == Store).expand();
}

void expandLoadMatrix(Expansion &E) {
  const Warp Lanes(E);
  const Address Named = E.address(1, E.space());
  const size_t Shape = E.needOneOf({"m8n8", "m8n16", "m16n16"});
  const Values Tiles = Shape ? loadBytes(Lanes, Named, Shape == 2) : loadHalves(Lanes, Named);
  Lanes.meet();
  E.writeAll(E.operand(0), Tiles);
}

void expandStoreMatrix(Expansion &E) {
  const Warp Lanes(E);
  const Address Named = E.address(0, E.space());
  const bool Transposes = E.take("trans"), HasBytes = E.needOneOf({"m8n8", "m16n8"});
  E.needOneOf({HasBytes ? "b8" : "b16"});
  if (HasBytes && !Transposes)
    E.fail("this shape of 'stmatrix' needs '.trans'");
  const Values Tiles = E.readAll(1, U32, takeMatrixCount(E));
  for (unsigned Matrix = 0; Matrix < Tiles.size(); ++Matrix)
    if (const Value Tile = Tiles[Matrix]; HasBytes)
      storeBytes(Lanes, Named, Matrix, Tile);
    else
      E.store(Lanes.inNamedLine(Named, Matrix), {Transposes ? Lanes.transpose(Tile) : Tile});
  Lanes.meet();
}

void expandTransposeMatrix(Expansion &E) {
  E.ignore({"m8n8", "trans", "b16"});
  E.write(0, Warp(E).transpose(E.read(1, U32)));
}

} // namespace waste::ptx
