// A tile is 8 pieces of 16 bytes, which lie one *span* apart: 16 bytes with no swizzle, or else 32,
// 64 or 128. Tiles that follow each other along the pieces fill the span, and then go on at the
// descriptor's leading offset; those that follow across the pieces lie its stride apart. A swizzle
// then flips bits 4 and up of each piece's address by bits 7 and up.
#include "devrt/engine/exec/SharedMatrices.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/matrix/Widening.h"

namespace waste::exec {
namespace {

using matrix::LineBytes, matrix::Tile, matrix::TileLines;

class Layout {
public:
  explicit Layout(const SharedMatrix &Matrix)
      : IsTransposed(Matrix.IsTransposed), Start(field(Matrix, 0)), Leading(field(Matrix, 16)),
        Stride(field(Matrix, 32)), FirstRow(Matrix.Descriptor >> 49 & 7),
        InSpanLog2(Matrix.HasWideAtoms ? 3 : -(Matrix.Descriptor >> 62) & 3) {
    if (IsTransposed && InSpanLog2 == 0)
      std::swap(Leading, Stride);
  }

  uint32_t span() const { return LineBytes << InSpanLog2; }

  /// Of its first piece, before the swizzle.
  uint32_t cornerOf(unsigned Band, unsigned AlongK) const {
    const unsigned Along = IsTransposed ? Band : AlongK, Across = IsTransposed ? AlongK : Band;
    return Start + (Along * LineBytes & (span() - 1)) + (Along >> InSpanLog2) * Leading +
           Across * Stride;
  }

  /// Past all pieces up to this tile's. The leading offset may be less than the span.
  uint32_t boundOf(unsigned Band, unsigned AlongK) const {
    const unsigned InSpan = (1U << InSpanLog2) - 1, Along = IsTransposed ? Band : AlongK;
    const uint32_t Rest = Along > InSpan ? (InSpan - (Along & InSpan)) * LineBytes : 0;
    return ((cornerOf(Band, AlongK) + Rest) & -span()) + TileLines * span();
  }

  uint32_t pieceOf(uint32_t Corner, unsigned Piece) const {
    const uint32_t Plain = Corner + Piece * span();
    return Plain ^ ((Plain / 128 - FirstRow) * LineBytes & (span() - 1));
  }

  uint32_t wideAtomOf(unsigned Band, unsigned AlongK, unsigned Piece) const {
    constexpr unsigned InGroup = 4;
    const uint32_t Plain =
        IsTransposed ? cornerOf(Band, 2 * AlongK + Piece / InGroup) + Piece % InGroup * span()
                     : cornerOf(Band, AlongK) + Piece * span();
    return Plain ^ (Plain / 128 - FirstRow) % InGroup * 2 * LineBytes;
  }

  const bool IsTransposed;

private:
  static uint32_t field(const SharedMatrix &Matrix, unsigned Shift) {
    return (Matrix.Descriptor >> Shift & 0x3fff) * LineBytes;
  }

  uint32_t Start, Leading, Stride, FirstRow, InSpanLog2;
};

template <class Function>
WASTE_INLINE inline void gather(Function PieceAt, bool Transposes, Tile &To) {
  using Piece = cpu::Vector<uint16_t, LineBytes / 2>;
  auto Join = [](auto Low, auto High) WASTE_INLINE {
    return [&]<size_t... I>(std::index_sequence<I...>) WASTE_INLINE {
      return __builtin_shufflevector(Low, High, I...);
    }(std::make_index_sequence<sizeof Low>());
  };
  auto Two = [&](unsigned First) WASTE_INLINE {
    return Join(matrix::load<Piece>(PieceAt(First)), matrix::load<Piece>(PieceAt(First + 1)));
  };
  const auto All = Join(Join(Two(0), Two(2)), Join(Two(4), Two(6)));
  if (Transposes)
    matrix::store(&To, matrix::permuted<64, [](unsigned I) { return I % 8 * 8 + I / 8; }>(All));
  else
    matrix::store(&To, All);
}

/// The swizzle repeats after 1,024 bytes, so tiles that lie a multiple of that apart share it.
WASTE_INLINE inline void readWholeTiles(const char *Shared, const SharedMatrix &Matrix, Tile *To) {
  const Layout Places(Matrix);
  const uint32_t Period = TileLines * Places.span() - 1;
  for (unsigned AlongK = 0; AlongK < Matrix.Depth; ++AlongK) {
    uint32_t Phase = UINT32_MAX;
    ptrdiff_t Offsets[TileLines];
    for (unsigned Band = 0; Band < Matrix.Bands; ++Band) {
      const uint32_t Corner = Places.cornerOf(Matrix.FirstBand + Band, AlongK);
      if ((Corner & Period) != Phase) {
        Phase = Corner & Period;
        for (unsigned Piece = 0; Piece < TileLines; ++Piece)
          Offsets[Piece] = ptrdiff_t{Places.pieceOf(Corner, Piece)} - Corner;
      }
      gather([&](unsigned Piece) WASTE_INLINE { return Shared + Corner + Offsets[Piece]; },
             Places.IsTransposed, To[Band * Matrix.Depth + AlongK]);
    }
  }
}

/// Whether each tile is 8 pieces, in the layouts that `wgmma` has.
bool hasWholeTiles(const SharedMatrix &Matrix) {
  return !Matrix.HasWideAtoms && (!Matrix.IsTransposed || Matrix.ElementBytes == 2);
}

void unpack(unsigned Bits, char *Piece) {
  auto Packed = matrix::load<__uint128_t>(Piece);
  for (unsigned Element = 0; Element < LineBytes; ++Element, Packed >>= Bits)
    Piece[Element] = static_cast<char>(Packed << (6 - Bits) & 0x3f);
}

/// A transposed piece has one element of each of several lines.
void readPieces(const char *Shared, const SharedMatrix &Matrix, Tile *To) {
  const unsigned Size = Matrix.ElementBytes, InPiece = LineBytes / Size;
  auto PlaceOf = [&](unsigned Line, unsigned Byte) {
    return reinterpret_cast<char *>(To + size_t{Line} / TileLines * Matrix.Depth +
                                    Byte / LineBytes) +
           Line % TileLines * LineBytes + Byte % LineBytes;
  };
  for (unsigned Index = 0; Index < Matrix.pieceCount(); ++Index) {
    char Piece[LineBytes];
    std::memcpy(Piece, Shared + offsetOfPiece(Matrix, Index), LineBytes);
    if (Matrix.PackedBits)
      unpack(Matrix.PackedBits, Piece);
    const unsigned Length = Matrix.Depth * InPiece;
    if (!Matrix.IsTransposed)
      std::memcpy(PlaceOf(Index / Matrix.Depth, Index % Matrix.Depth * LineBytes), Piece,
                  LineBytes);
    for (unsigned Byte = 0; Matrix.IsTransposed && Byte < LineBytes; ++Byte)
      *PlaceOf(Index / Length * InPiece + Byte / Size, Index % Length * Size + Byte % Size) =
          Piece[Byte];
  }
}

/// Null if the piece lies in no variable.
const char *findPiece(const BlockRunner &Self, uint32_t Offset) {
  const auto Address = std::bit_cast<uint64_t>(Self.block().Shared) + Offset;
  if (Offset < Self.cluster().tensorOffset())
    if (std::optional<KernelRegion> Found = findKernelRegion(Self, Address);
        Found && Found->holds(Address, LineBytes))
      return Found->translate(Address);
  return nullptr;
}

bool liesInOneVariable(const BlockRunner &Self, const SharedMatrix &Matrix) {
  const Layout Places(Matrix);
  // A swizzle stays within the span.
  uint32_t First = Places.cornerOf(Matrix.IsTransposed ? 0 : Matrix.FirstBand, 0) & -Places.span();
  uint32_t End = Places.boundOf(Matrix.FirstBand + Matrix.Bands - 1, Matrix.Depth - 1);
  if (!hasWholeTiles(Matrix)) {
    End = First;
    for (unsigned Index = 0; Index < Matrix.pieceCount(); ++Index)
      End = std::max(End, offsetOfPiece(Matrix, Index) + LineBytes);
  }
  const auto Base = std::bit_cast<uint64_t>(Self.block().Shared);
  const std::optional<KernelRegion> Found =
      End <= Self.cluster().tensorOffset() ? findKernelRegion(Self, Base + First) : std::nullopt;
  return Found && Found->holds(Base + First, End - First);
}

} // namespace

uint32_t offsetOfPiece(const SharedMatrix &Matrix, unsigned Index) {
  const Layout Places(Matrix);
  unsigned Band = Matrix.FirstBand + Index / Matrix.Depth / TileLines,
           AlongK = Index % Matrix.Depth, Piece = Index / Matrix.Depth % TileLines;
  if (Matrix.IsTransposed) {
    const unsigned Length = Matrix.Depth * LineBytes / Matrix.ElementBytes;
    Band = Matrix.FirstBand * Matrix.ElementBytes / 2 + Index / Length;
    AlongK = Index % Length / TileLines;
    Piece = Index % TileLines;
  }
  return Matrix.HasWideAtoms ? Places.wideAtomOf(Band, AlongK, Piece)
                             : Places.pieceOf(Places.cornerOf(Band, AlongK), Piece);
}

uint32_t offsetOfBand(const SharedMatrix &Matrix, unsigned Band) {
  return offsetOfPiece(Matrix, Band * Matrix.Depth * TileLines);
}

void readTiles(const char *Shared, const SharedMatrix &Matrix, Tile *To) {
  if (hasWholeTiles(Matrix) && !Matrix.PackedBits)
    cpu::runVectorized([&]() WASTE_INLINE { readWholeTiles(Shared, Matrix, To); });
  else
    readPieces(Shared, Matrix, To);
}

std::optional<std::string> findOverrun(const BlockRunner &Self, const SharedMatrix &Matrix) {
  if (liesInOneVariable(Self, Matrix))
    return std::nullopt;
  for (unsigned Index = 0; Index < Matrix.pieceCount(); ++Index)
    if (const uint32_t Offset = offsetOfPiece(Matrix, Index); !findPiece(Self, Offset))
      return Offset < Self.cluster().tensorOffset()
                 ? explainKernelStray(Self, std::bit_cast<uint64_t>(Self.block().Shared) + Offset,
                                      LineBytes)
                       .Where
                 : "outside the block's shared memory";
  return std::nullopt;
}

bool readShadow(const BlockRunner &Self, const SharedMatrix &Matrix, Tile *To) {
  if (Layout(Matrix).boundOf(Matrix.FirstBand + Matrix.Bands - 1, Matrix.Depth - 1) >
      Self.cluster().sharedSize())
    return false;
  readTiles(Self.block().SharedShadow, Matrix, To);
  return true;
}

bool readShared(BlockRunner &Self, const abi::Site &Site, const SharedMatrix &Matrix, Tile *To) {
  const std::optional<std::string> Overrun = findOverrun(Self, Matrix);
  if (!Overrun) {
    readTiles(Self.block().Shared, Matrix, To);
    return true;
  }
  if (!report::countIfRepeat(report::Kind::OutOfBounds, Site.File, Site.Line))
    reportFromKernel(Self, Site,
                     {report::Kind::OutOfBounds,
                      "read of a matrix by 'wgmma' " + *Overrun,
                      "read",
                      {{{}, DescriptorAdvice}},
                      false});
  const Layout Places(Matrix);
  char Padding[LineBytes];
  std::ranges::fill(Padding, runOptions().PaddingByte);
  for (unsigned Band = 0; Band < Matrix.Bands; ++Band)
    for (unsigned AlongK = 0; AlongK < Matrix.Depth; ++AlongK)
      gather(
          [&](unsigned Piece) {
            const uint32_t Corner = Places.cornerOf(Matrix.FirstBand + Band, AlongK);
            const char *Found = findPiece(Self, Places.pieceOf(Corner, Piece));
            return Found ? Found : Padding;
          },
          Places.IsTransposed, *To++);
  return false;
}

} // namespace waste::exec
