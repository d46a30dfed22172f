// The instructions on matrices that are spread over a warp.
//
// All layouts are made of tiles with 8 lines, each held by a quad of four neighbouring lanes. A
// tile of A or B is one register of each lane, and its lines run along k; a tile of C has 8
// columns, two to a lane. So a lane needs the registers of its own quad for A, and of two other
// quads for B:
//
//   lane 4g+t holds   A[g][4 bytes from t]   B[4 bytes from t][g]   C[g][2t] and C[g][2t+1]
//
// The layout of `wmma` fragments is not specified. Ours is that of `mma`, with more tiles.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

constexpr unsigned TileLines = 8, QuadSize = 4;

/// Which tiles an operand has. Those of A and C count down first, those of B along k.
struct Tiling {
  Type Element;
  unsigned Lines, Length; ///< Rows and columns of A or C, but columns and rows of B.
  bool IsB = false, IsC = false;

  unsigned perLane() const { return IsC ? 2 : std::max(1U, 32 / Element.bits()); }
  unsigned tileLength() const { return QuadSize * perLane(); }
  unsigned tileCount() const { return Lines / TileLines * (Length / tileLength()); }
  unsigned registerBits() const { return std::max(32U, Element.bits()); }
  unsigned registerCount() const {
    return tileCount() * perLane() * Element.bits() / registerBits();
  }
  unsigned tileAt(unsigned Down, unsigned Along) const {
    return IsB ? Down * (Length / tileLength()) + Along : Along * (Lines / TileLines) + Down;
  }
};

class Matrices {
public:
  explicit Matrices(Expansion &E)
      : E(E), Lane(E.lane()), Quad(Lane / QuadSize), InQuad(Lane % QuadSize),
        Everyone(E.constant(32, UINT32_MAX)) {
    E.ignore({"sync", "aligned"});
  }

  Tiling tiling(char Matrix, Type Element, std::array<unsigned, 3> Shape) const {
    auto [M, N, K] = Shape;
    Tiling Result{Element, Matrix == 'b' ? N : M, Matrix == 'c' ? N : K, Matrix == 'b',
                  Matrix == 'c'};
    if (Element.bits() > 64 || Element.Count > 1 || (Result.IsC && Element.bits() < 16) ||
        !Result.tileCount() || Result.Lines % TileLines || Result.Length % Result.tileLength())
      E.refuse("this shape of " + quoted(E.opcode()));
    return Result;
  }

  /// A `wmma` fragment of halves has room for more than it holds.
  Values readRegisters(size_t Position, const Tiling &Of) {
    Values Registers = E.readAll(E.operand(Position), U32.resized(Of.registerBits()));
    if (Registers.size() < Of.registerCount())
      E.fail("expected a list of " + std::to_string(Of.registerCount()));
    Registers.erase(Registers.begin() + Of.registerCount(), Registers.end());
    return Registers;
  }

  Values elementsOf(const Values &Registers, const Tiling &Of) {
    Values Elements;
    for (Value Register : Registers)
      for (Value Element : E.unpack(Register, Of.Element.bits()))
        Elements.push_back(Element);
    return Elements;
  }

  void writeElements(const Values &Elements, const Tiling &Of) {
    size_t PerRegister = Of.registerBits() / Of.Element.bits();
    Values Registers;
    for (auto First = Elements.begin(); First != Elements.end(); First += PerRegister)
      Registers.push_back(E.pack({First, First + PerRegister}));
    for (size_t I = 0; E.opcode() == "wmma" && Registers.size() < E.operand(0).Parts.size(); ++I)
      Registers.push_back(Value(Registers[I]));
    E.writeAll(E.operand(0), Registers);
  }

  void multiplyAdd(std::array<unsigned, 3> Shape, Type ForD, Type ForA, Type ForB, Type ForC) {
    Tiling A = tiling('a', ForA, Shape), B = tiling('b', ForB, Shape);
    Tiling C = tiling('c', ForC, Shape), D = tiling('c', ForD, Shape);
    if (A.perLane() != B.perLane())
      E.fail("the instruction does not take this type");
    Values InA = readRegisters(1, A), InB = readRegisters(2, B);
    Values Sums = elementsOf(readRegisters(3, C), C);
    bool Saturates = E.take("satfinite") && !ForD.isFloat();
    unsigned Rounding = E.rounding().value_or(0);
    std::optional<size_t> Counts = E.take("popc") ? E.takeOneOf({"and", "xor"}) : std::nullopt;

    std::vector<Values> Rows;
    Rows.reserve(A.Lines / TileLines);
    for (unsigned Down = 0; Down < A.Lines / TileLines; ++Down)
      Rows.push_back(gatherLine(InA, A, Down, Quad));
    for (unsigned Along = 0; Along < B.Lines / TileLines; ++Along)
      for (unsigned Half = 0; Half < 2; ++Half) {
        Values Column = gatherLine(InB, B, Along, InQuad * 2 + Half);
        for (unsigned Down = 0; Down < Rows.size(); ++Down) {
          Value &Sum = Sums[C.tileAt(Down, Along) * 2 + Half];
          Sum = ForD.isFloat() ? addReals(widenFloat(Sum, ForC), Rows[Down], Column, ForD, Rounding)
                               : addIntegers(Sum, Rows[Down], Column, Counts, Saturates);
        }
      }
    writeElements(Sums, D);
  }

  /// Visits the address of each of the lane's elements, in order.
  void forEachAddress(const Tiling &Of, const Address &Start, Value Stride, bool LinesAreContiguous,
                      const std::function<void(const Address &)> &Visit) {
    std::vector<std::pair<unsigned, unsigned>> Corners(Of.tileCount());
    for (unsigned Down = 0; Down < Of.Lines / TileLines; ++Down)
      for (unsigned Along = 0; Along < Of.Length / Of.tileLength(); ++Along)
        Corners[Of.tileAt(Down, Along)] = {Down * TileLines, Along * Of.tileLength()};
    for (auto [FirstLine, FirstPlace] : Corners)
      for (unsigned I = 0; I < Of.perLane(); ++I) {
        Value Line = Quad + FirstLine, Place = InQuad * Of.perLane() + (FirstPlace + I);
        Value Index = LinesAreContiguous ? Line * Stride + Place : Place * Stride + Line;
        Visit(Start + Index * (Of.Element.bits() / 8));
      }
  }

  /// The address of the lane's own part of a matrix of `ldmatrix`, whose rows other lanes name.
  Address inRow(const Address &Named, unsigned Matrix, Value Row, Value Byte) {
    Address Result{E.shuffle(Everyone, Named.Base, Row + Matrix * TileLines), Named.Mode};
    return Result + Byte;
  }

  /// Lane 4g+t gets [2t][g] and [2t+1][g] of a tile of 16-bit elements.
  Value transpose(Value Tile) {
    Values Halves;
    for (unsigned Half = 0; Half < 2; ++Half) {
      Value Pair = E.shuffle(Everyone, Tile, (InQuad * 2 + Half) * QuadSize + Quad / 2);
      Halves.push_back((Pair >> (Quad & 1) * 16).resized(16));
    }
    return E.pack(Halves);
  }

  Expansion &E;
  const Value Lane, Quad, InQuad, Everyone;

private:
  /// A whole line of A or B, widened, from the quad that holds it. Single bits stay in their words.
  Values gatherLine(const Values &Registers, const Tiling &Of, unsigned Down, Value FromQuad) {
    unsigned Bits = Of.Element.bits();
    Values Line;
    for (unsigned Along = 0; Along < Of.Length / Of.tileLength(); ++Along)
      for (unsigned Holder = 0; Holder < QuadSize; ++Holder) {
        Value Word =
            E.shuffle(Everyone, Registers[Of.tileAt(Down, Along)], FromQuad * QuadSize + Holder);
        if (Bits == 1 || Bits >= 32) {
          constexpr uint32_t TensorFloatBits = 0xffffe000;
          Line.push_back(Of.Element == Tf32 ? Word & TensorFloatBits : Word);
        } else if (Of.Element.isFloat()) {
          for (Value Element : E.unpack(Word, Bits))
            Line.push_back(widenFloat(Element, Of.Element));
        } else {
          for (unsigned Start = 0; Start < 32; Start += Bits)
            Line.push_back(
                E.compute(Op::ExtractField, Of.Element.resized(32), {Word, Start, Bits}));
        }
      }
    return Line;
  }

  Value addReals(Value Sum, const Values &Row, const Values &Column, Type Result,
                 unsigned Rounding) {
    Type Wide = wideTypeOf(Result);
    for (size_t K = 0; K < Row.size(); ++K)
      Sum = Rounding ? E.compute(Op::FuseRounded, Wide, {Row[K], Column[K], Sum, Rounding})
                     : E.compute(Op::Fuse, Wide, {Row[K], Column[K], Sum});
    return narrowFloat(Sum, Result);
  }

  Value addIntegers(Value Start, const Values &Row, const Values &Column,
                    std::optional<size_t> Counts, bool Saturates) {
    Value Sum = E.constant(32, 0);
    for (size_t K = 0; K < Row.size(); ++K)
      Sum = Sum + (Counts ? E.compute(Op::CountOnes, U32,
                                      {*Counts ? Row[K] ^ Column[K] : Row[K] & Column[K]})
                          : Row[K] * Column[K]);
    if (!Saturates)
      return Sum + Start;
    Value Wide = Sum.resized(64, S32);
    return clampToRange(Wide + Start.resized(64, S32), S64, S32).resized(32);
  }
};

unsigned takeMatrixCount(Expansion &E) {
  E.needOneOf({"m8n8"});
  E.needOneOf({"b16"});
  return 1 << E.needOneOf({"x1", "x2", "x4"});
}

void expandFragmentAccess(Matrices &Warp, bool Stores) {
  Expansion &E = Warp.E;
  char Matrix = "abcc"[E.needOneOf({"a", "b", "c", "d"})];
  bool IsRowMajor = E.needOneOf({"col", "row"});
  Tiling Of = Warp.tiling(Matrix, E.type(), E.matrixShape());
  bool LinesAreContiguous = IsRowMajor != Of.IsB;
  Address Start = E.address(!Stores, E.space());
  Value Stride = E.operandCount() > 2 ? E.read(2, U32)
                                      : E.constant(32, LinesAreContiguous ? Of.Length : Of.Lines);
  if (Of.Element.bits() < 8) {
    // Such elements always lie along k, so they move a word at a time.
    Stride = Stride / Of.perLane();
    Of.Length /= Of.perLane();
    Of.Element = U32;
  }
  Values Elements = Stores ? Warp.elementsOf(Warp.readRegisters(1, Of), Of) : Values();
  size_t Next = 0;
  // The instruction is one for the whole warp, so it follows and precedes what any lane does.
  E.ballot(Warp.Everyone, E.constant(1, 0));
  Warp.forEachAddress(Of, Start, Stride, LinesAreContiguous, [&](const Address &At) {
    if (Stores)
      E.store(At, {Elements[Next++]});
    else
      Elements.push_back(E.load(At, Of.Element.bits()));
  });
  E.ballot(Warp.Everyone, E.constant(1, 0));
  if (!Stores)
    Warp.writeElements(Elements, Of);
}

} // namespace

void expandMatrixMultiply(Expansion &E) {
  if (E.takeOneOf({"sp", "sp::ordered_metadata", "block_scale"}))
    E.refuse("sparse and scaled 'mma'");
  std::array<unsigned, 3> Shape = E.matrixShape();
  Type D = E.type(), A = E.type(), B = E.type(), C = E.type();
  Matrices Warp(E);
  E.take("row");
  E.take("col");
  Warp.multiplyAdd(Shape, D, A, B, C);
}

void expandWarpMatrix(Expansion &E) {
  Matrices Warp(E);
  if (std::optional<size_t> Stores = E.takeOneOf({"load", "store"}))
    return expandFragmentAccess(Warp, *Stores);
  E.needOneOf({"mma"});
  E.ignore({"row", "col"});
  Type D = E.type(), Second = E.type();
  if (!E.hasType())
    return Warp.multiplyAdd(E.matrixShape(), D, F16, F16, Second);
  Type B = E.type();
  Warp.multiplyAdd(E.matrixShape(), D, Second, B, E.type());
}

void expandLoadMatrix(Expansion &E) {
  Matrices Warp(E);
  Address Named = E.address(1, E.space());
  bool Transposes = E.take("trans");
  Values Tiles;
  for (unsigned Matrix = 0, Count = takeMatrixCount(E); Matrix < Count; ++Matrix) {
    Value Tile = E.load(Warp.inRow(Named, Matrix, Warp.Quad, Warp.InQuad * 4), 32);
    Tiles.push_back(Transposes ? Warp.transpose(Tile) : Tile);
  }
  E.ballot(Warp.Everyone, E.constant(1, 0));
  E.writeAll(E.operand(0), Tiles);
}

void expandStoreMatrix(Expansion &E) {
  Matrices Warp(E);
  Address Named = E.address(0, E.space());
  bool Transposes = E.take("trans");
  Values Tiles = E.readAll(1, U32, takeMatrixCount(E));
  for (unsigned Matrix = 0; Matrix < Tiles.size(); ++Matrix) {
    Value Tile = Transposes ? Warp.transpose(Tiles[Matrix]) : Tiles[Matrix];
    E.store(Warp.inRow(Named, Matrix, Warp.Quad, Warp.InQuad * 4), {Tile});
  }
  E.ballot(Warp.Everyone, E.constant(1, 0));
}

void expandTransposeMatrix(Expansion &E) {
  E.ignore({"m8n8", "trans", "b16"});
  E.write(0, Matrices(E).transpose(E.read(1, U32)));
}

} // namespace waste::ptx
