// Each slab is a product of the kind that a warp makes, so its operands are gathered into tiles.
// Four columns of a slab, transposed, are a tile for each of its two bands:
//
//   cell (lane 8b+g, column t)   <->   word 4g+t of tile b
#include "devrt/engine/exec/TensorWork.h"

#include "devrt/engine/exec/PerThread.h"
#include "devrt/engine/exec/PlugIn.h"
#include "devrt/engine/matrix/Widening.h"

#include <bitset>

namespace waste::exec {
namespace {

using abi::MatrixForm, abi::WarpSize, matrix::Element, matrix::LineBytes, matrix::QuadSize,
    matrix::Tile, matrix::TileLines, matrix::Words;
using Column = cpu::Vector<uint32_t, SlabLanes>;
using TwoTiles = cpu::Vector<uint32_t, 2 * WarpSize>;

constexpr unsigned SlabBands = SlabLanes / TileLines;
/// B has more columns than D if it is shifted.
constexpr unsigned MaxStrips = abi::MaxStrips + 4;

/// Of four columns that lie Step apart.
WASTE_INLINE inline TwoTiles readColumns(const char *First, size_t Step) {
  Column Four[QuadSize];
  for (size_t I = 0; I < QuadSize; ++I)
    Four[I] = matrix::load<Column>(First + I * Step * abi::ColumnBytes);
  return matrix::permuted<2 * WarpSize, [](unsigned I) { return I % 4 * SlabLanes + I / 4; }>(
      matrix::load<TwoTiles>(Four));
}

WASTE_INLINE inline void writeColumns(char *First, size_t Step, Words Upper, Words Lower,
                                      uint16_t KeptLanes) {
  const Words Both[] = {Upper, Lower};
  Column Four[QuadSize];
  matrix::store(
      Four,
      matrix::permuted<2 * WarpSize, [](unsigned I) { return I % SlabLanes * 4 + I / SlabLanes; }>(
          matrix::load<TwoTiles>(Both)));
  const Column Bits{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  for (size_t I = 0; I < QuadSize; ++I) {
    char *To = First + I * Step * abi::ColumnBytes;
    matrix::store(To, KeptLanes ? (Bits & KeptLanes) != 0 ? matrix::load<Column>(To) : Four[I]
                                : Four[I]);
  }
}

char *lineOf(Tile *Tiles, unsigned Depth, unsigned Line, unsigned AlongK) {
  return reinterpret_cast<char *>(Tiles + size_t{Line} / TileLines * Depth + AlongK) +
         size_t{Line} % TileLines * LineBytes;
}

/// The sums of one slab. A half is in the low bits of its cell.
struct Sums {
  WASTE_INLINE void read(const char *First, MatrixForm Form, unsigned Halvings) {
    const float Factor = 1.0F / static_cast<float>(1U << Halvings);
    for (size_t Strip = 0; Strip < Form.Strips; ++Strip, First += TileLines * abi::ColumnBytes) {
      const TwoTiles Even = readColumns(First, 2), Odd = readColumns(First + abi::ColumnBytes, 2);
      Tile *Square = Tiles + Strip * SlabBands * Form.roomInSquare();
      auto Keep = [&](Words OfEven, Words OfOdd) WASTE_INLINE {
        auto Read = [&](Words Bits) WASTE_INLINE {
          const auto Value =
              Form.D == Element::F16 ? matrix::fromHalves(Bits) : (matrix::Floats)Bits;
          return Halvings ? Value * Factor : Value;
        };
        matrix::writeSums(Square, Form.D, Read(OfEven), Read(OfOdd));
        Square += Form.roomInSquare();
      };
      Keep(Even.lo, Odd.lo);
      Keep(Even.hi, Odd.hi);
    }
  }

  WASTE_INLINE void write(char *First, MatrixForm Form, uint16_t KeptLanes) const {
    for (size_t Half = 0; Half < size_t{2} * Form.Strips; ++Half) {
      auto OfBand = [&](size_t Band) WASTE_INLINE {
        const Tile *Square = Tiles + (Half / 2 * SlabBands + Band) * Form.roomInSquare();
        return Form.D == Element::F16 ? matrix::load<Words>(Square) >> Half % 2 * 16 & UINT16_MAX
                                      : matrix::load<Words>(Square + Half % 2);
      };
      writeColumns(First + (Half / 2 * TileLines + Half % 2) * abi::ColumnBytes, 2, OfBand(0),
                   OfBand(1), KeptLanes);
    }
  }

  Tile Tiles[2 * abi::MaxSquares];
};

/// A product's B, and what a slab has of its other factors.
struct Factors {
  void gatherB(const TensorOperation &Of, const TensorSpace &From) {
    const unsigned Depth = Of.B.Depth;
    for (size_t Block = 0; Block < Of.Blocks; ++Block)
      readTiles(From.Shared[Block], Of.B, B + Block * Of.B.Bands * Depth);
    for (unsigned Line = 0; Of.ZeroColumns && Line < Of.Parts * Of.Target.Columns; ++Line)
      for (unsigned AlongK = 0; AlongK < Depth; ++AlongK)
        if (char *To = lineOf(B, Depth, Line, AlongK); Of.isZeroColumn(Line))
          std::memset(To, 0, LineBytes);
        else
          std::memmove(To, lineOf(B, Depth, Line + Of.firstColumnOfB(), AlongK), LineBytes);
    Prepared.Form = matrix::PreparedB::Nothing;
  }

  WASTE_INLINE void gather(const TensorOperation &Of, const TensorSpace &From, unsigned Block,
                           unsigned Slab) {
    const unsigned Lane = Slab * SlabLanes, Row = Of.firstRowOf(Slab);
    if (Of.A.Bands) {
      SharedMatrix Own = Of.A;
      Own.FirstBand = Row / TileLines;
      Own.Bands = SlabBands;
      readTiles(From.Shared[Block], Own, A);
    }
    for (unsigned AlongK = 0; AlongK < Of.AInColumns.Columns / QuadSize; ++AlongK) {
      const TwoTiles Both =
          readColumns(From.cell(Block, {Lane, Of.AInColumns.First.Column + AlongK * QuadSize}), 1);
      matrix::store(A + AlongK, Both.lo);
      matrix::store(A + 2 + AlongK, Both.hi);
    }
    // `mma.sp` has the same words: a quad's first two lanes those of a column, for the two bands.
    for (unsigned Word = 0; Of.Metadata.Columns && Word < WarpSize; ++Word)
      std::memcpy(&Metadata.Words[Word],
                  From.cell(Block, {Lane + Word / QuadSize + Word % 2 * TileLines,
                                    Of.Metadata.First.Column + Word / 2 % Of.Metadata.Columns}),
                  abi::CellBytes);
    bool HasOtherB = std::exchange(Part, Of.partOf(Slab)) != Of.partOf(Slab);
    if (Of.Form.has(MatrixForm::IsScaled)) {
      const uint32_t Used = UINT32_MAX >> (32 - (8 << Of.Form.ScalesLog2));
      auto ScalesOf = [&](const Cells &All, unsigned FirstByte, unsigned Line) WASTE_INLINE {
        const auto Eight = matrix::load<cpu::Vector<uint32_t, TileLines>>(From.cell(
            Block, {(Lane & -WarpSize) + Line % WarpSize, All.First.Column + Line / WarpSize}));
        return matrix::permuted<WarpSize, [](unsigned I) { return I / QuadSize; }>(
            Eight >> 8 * FirstByte & Used);
      };
      for (unsigned Band = 0; Band < SlabBands; ++Band)
        matrix::store(ScalesOfA + Band,
                      ScalesOf(Of.ScalesOfA, Of.FirstScaleOfA, Row + Band * TileLines));
      for (unsigned Strip = 0; Strip < Of.Form.Strips; ++Strip) {
        const Words New = ScalesOf(Of.ScalesOfB, Of.FirstScaleOfB, Strip * TileLines);
        HasOtherB |= __builtin_reduce_or(New ^ matrix::load<Words>(ScalesOfB + Strip)) != 0;
        matrix::store(ScalesOfB + Strip, New);
      }
    }
    if (HasOtherB)
      Prepared.Form = matrix::PreparedB::Nothing;
  }

  const Tile *partOfB(MatrixForm Form) const { return B + size_t{Part} * Form.Strips * Form.Depth; }

  Tile A[2 * SlabBands], B[MaxStrips * abi::MaxDepth];
  Tile Metadata, ScalesOfA[SlabBands], ScalesOfB[abi::MaxStrips];
  unsigned Part;
  matrix::PreparedB Prepared;
};

struct Scratch {
  Factors OfChain[LongestChain];
  Sums OfSlab;
};

template <class Visitor>
WASTE_INLINE inline void forEachSlab(const TensorOperation &Of, Visitor Visit) {
  for (unsigned Block = 0; Block < Of.Blocks; ++Block)
    for (unsigned Slab = 0; Slab < SlabCount; ++Slab)
      if (Of.usesSlab(Slab))
        Visit(Block, Slab);
}

WASTE_INLINE inline void multiply(std::span<const TensorOperation> Chain,
                                  const TensorSpace &Memory) {
  static const matrix::Multiplier Cores(usableCpuLevel(), /*IsExact=*/false);
  auto &Own = perThread<Scratch>();
  const TensorOperation &First = Chain.front();
  for (size_t Index = 0; Index < Chain.size(); ++Index)
    Own.OfChain[Index].gatherB(Chain[Index], Memory);
  forEachSlab(First, [&](unsigned Block, unsigned Slab) WASTE_INLINE {
    char *Home = Memory.cell(Block, {Slab * SlabLanes, First.Target.First.Column});
    if (First.AddsC)
      Own.OfSlab.read(Home, First.Form, First.Halvings);
    for (size_t Index = 0; Index < Chain.size(); ++Index) {
      const TensorOperation &Next = Chain[Index];
      Factors &Given = Own.OfChain[Index];
      Given.gather(Next, Memory, Block, Slab);
      Cores.multiply({{nullptr, nullptr, Next.Form},
                      Given.A,
                      Given.partOfB(Next.Form),
                      Next.Metadata.Columns ? &Given.Metadata : nullptr,
                      Own.OfSlab.Tiles,
                      Next.AddsC,
                      &Given.Prepared,
                      Given.ScalesOfA,
                      Given.ScalesOfB},
                     perThread<matrix::Workspace>());
    }
    Own.OfSlab.write(Home, First.Form, First.KeptLanes[Block * SlabCount + Slab]);
  });
}

/// Each lane of a quarter but the last takes the cells of the next.
void shift(const TensorOperation &Of, const Cells &Moved, const TensorSpace &Memory) {
  for (unsigned Block = 0; Block < Of.Blocks; ++Block)
    Moved.forEachRange([&](uint32_t Offset, uint32_t Size) {
      const size_t InQuarter = size_t{Moved.Lanes} * abi::CellBytes;
      char *const First = Memory.cell(Block, {}) + Offset;
      for (char *Next = First; Next < First + Size; Next += InQuarter)
        std::memmove(Next, Next + abi::CellBytes, InQuarter - abi::CellBytes);
    });
}

void copy(const TensorOperation &Of, const TensorSpace &Memory) {
  // For each abi::CopyShape, the first row that each quarter gets.
  constexpr uint8_t FirstRows[][Quarters] = {{0, 32, 64, 96}, {0, 1, 2, 3},   {0, 32, 64, 96},
                                             {0, 32, 0, 32},  {0, 0, 32, 32}, {0, 0, 0, 0}};
  Tile *Tiles = perThread<Scratch>().OfSlab.Tiles;
  const auto [FirstLane, FirstColumn] = Of.Target.First;
  for (unsigned Block = 0; Block < Of.Blocks; ++Block) {
    readTiles(Memory.Shared[Block], Of.A, Tiles);
    for (unsigned Quarter = 0; Quarter < Quarters; ++Quarter)
      for (unsigned Lane = 0; Lane < Of.Target.Lanes; ++Lane)
        for (unsigned Cell = 0; Cell < Of.Target.Columns; ++Cell)
          std::memcpy(
              Memory.cell(Block, {FirstLane + Quarter * WarpSize + Lane, FirstColumn + Cell}),
              lineOf(Tiles, Of.A.Depth, FirstRows[static_cast<unsigned>(Of.Shape)][Quarter] + Lane,
                     Cell / QuadSize) +
                  size_t{Cell} % QuadSize * abi::CellBytes,
              abi::CellBytes);
  }
}

/// All but a product's sums. Bits only move here, so this serves for their shadows too.
void move(const TensorOperation &Of, const TensorSpace &Memory) {
  if (Of.Op == abi::AsyncOp::CopyToColumns)
    copy(Of, Memory);
  else if (Of.Op == abi::AsyncOp::ShiftColumns || Of.ShiftsA)
    shift(Of, Of.ShiftsA ? Of.AInColumns : Of.Target, Memory);
}

using Lines = std::bitset<size_t{abi::MaxStrips} * TileLines>;

Lines linesWithBits(const Tile *Tiles, unsigned Bands, unsigned Depth) {
  Lines Found;
  for (unsigned Index = 0; Index < Bands * Depth; ++Index)
    if (__builtin_reduce_or(matrix::load<Words>(Tiles + Index)))
      for (unsigned Word = 0; Word < WarpSize; ++Word)
        if (Tiles[Index].Words[Word])
          Found.set(Index / Depth * TileLines + Word / QuadSize);
  return Found;
}

const char *passProductShadows(const TensorOperation &Of, const TensorSpace &Shadows) {
  constexpr const char *Names[] = {"each sum that it adds to", "each row of A",
                                   "each column of B",         "each row's scale",
                                   "each column's scale",      "each row's metadata"};
  const MatrixForm Form = Of.Form;
  const bool IsScaled = Form.has(MatrixForm::IsScaled);
  const uint32_t InCell = Form.D == Element::F16 ? UINT16_MAX : UINT32_MAX;
  Factors &Given = perThread<Scratch>().OfChain[0];
  Given.gatherB(Of, Shadows);
  std::bitset<std::size(Names)> SpoilsAll(UINT32_MAX);
  forEachSlab(Of, [&](unsigned Block, unsigned Slab) {
    Given.gather(Of, Shadows, Block, Slab);
    // Both bands have a share of each word of the metadata.
    Lines ByMetadata = linesWithBits(&Given.Metadata, Of.Metadata.Columns != 0, 1);
    ByMetadata |= ByMetadata << TileLines;
    const Lines Spoilt[] = {linesWithBits(Given.A, SlabBands, Form.depthOfA()),
                            linesWithBits(Given.partOfB(Form), Form.Strips, Form.Depth),
                            linesWithBits(Given.ScalesOfA, IsScaled ? SlabBands : 0, 1),
                            linesWithBits(Given.ScalesOfB, IsScaled ? Form.Strips : 0, 1),
                            ByMetadata};
    for (size_t Index = 0; Index < std::size(Spoilt); ++Index)
      if (Spoilt[Index].count() != (Index % 2 ? Of.Target.Columns : SlabLanes))
        SpoilsAll.reset(Index + 1);
    const Lines Rows = Spoilt[0] | Spoilt[2] | Spoilt[4], Columns = Spoilt[1] | Spoilt[3];
    Column InRows, Kept, Least = UINT32_MAX;
    for (unsigned Lane = 0; Lane < SlabLanes; ++Lane) {
      InRows[Lane] = Rows[Lane] ? InCell : 0;
      Kept[Lane] = Of.KeptLanes[Block * SlabCount + Slab] >> Lane & 1;
    }
    for (unsigned Index = 0; Index < Of.Target.Columns; ++Index) {
      char *Home = Shadows.cell(Block, {Slab * SlabLanes, Of.Target.First.Column + Index});
      const auto Old = matrix::load<Column>(Home);
      const Column Added = Of.AddsC ? Old & InCell : Column(0);
      Least = __builtin_elementwise_min(Least, Added);
      matrix::store(Home, Kept != 0 ? Old : Added | InRows | (Columns[Index] ? InCell : 0));
    }
    if (__builtin_reduce_min(Least) == 0)
      SpoilsAll.reset(0);
  });
  if (SpoilsAll.none())
    return nullptr;
  for (unsigned Block = 0; Block < Of.Blocks; ++Block)
    Of.Target.forEachRange([&](uint32_t Offset, uint32_t Size) {
      std::memset(Shadows.cell(Block, {}) + Offset, 0, Size);
    });
  return Names[std::countr_zero(SpoilsAll.to_ulong())];
}

} // namespace

void perform(std::span<const TensorOperation> Chain, const TensorSpace &Memory) {
  if (Chain.front().isProduct())
    cpu::runVectorized([&]() WASTE_INLINE { multiply(Chain, Memory); });
  move(Chain.back(), Memory);
}

const char *passShadows(const TensorOperation &Issued, const TensorSpace &Shadows) {
  const char *Culprit = Issued.isProduct() ? passProductShadows(Issued, Shadows) : nullptr;
  move(Issued, Shadows);
  return Culprit;
}

} // namespace waste::exec
