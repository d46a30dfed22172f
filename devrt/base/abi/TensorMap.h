// What the 128 bytes of a CUtensorMap hold. Programs copy maps, and build them from zeros with
// `tensormap.replace`, so a map refers to nothing else.
#pragma once

#include "devrt/base/abi/AsyncABI.h"

namespace waste::abi {

/// What the widest swizzle keeps together.
enum class SwizzleAtom : uint8_t { Bytes16, Bytes32, Bytes32Flipped, Bytes64 };

struct TensorMap {
  static constexpr unsigned MaxRank = 5, MaxSpatialRank = 3;
  static constexpr uint32_t MaxBoxSide = 256, MaxPixels = 1024, MaxStep = 8,
                            MaxBoxBytes = 228 << 10;
  /// Rows start, and are swizzled, in units of this many bytes.
  static constexpr uint32_t Chunk = 16;
  static constexpr uint32_t PaddedRow = 128;

  uint64_t Address;
  uint64_t Unused; ///< Libraries clear a bit here, to get round a fault of the driver.
  uint64_t Pitches[MaxRank - 1];
  uint32_t LastIndices[MaxRank];
  uint16_t Box[MaxRank]; ///< For im2col, the channels and then the pixels.
  int16_t Lower[MaxSpatialRank], Upper[MaxSpatialRank];
  uint8_t Steps[MaxRank];
  uint8_t LastDimension;
  DataType Type;
  uint8_t Interleave, Swizzle; ///< As `tensormap.replace` numbers them.
  uint8_t FillsWithNan, IsIm2col;
  SwizzleAtom Atom;
  uint8_t Spare[26];

  unsigned rank() const { return LastDimension + 1; }
  int64_t size(unsigned Dimension) const { return int64_t{LastIndices[Dimension]} + 1; }
  /// In global memory.
  int64_t bytesOf(int64_t Elements) const { return Elements * bitsOf(Type) / 8; }
  bool isPadded() const { return Type >= DataType::PaddedU4; }
  /// The bytes within which a swizzle exchanges chunks.
  uint32_t span() const { return Chunk << Swizzle; }

  // An interleaved tensor's dimensions are the spatial ones, the slice of channels, and the image.
  // Its first counts in slices of 16 or 32 bytes, each of which is a row here, and a box has one.
  unsigned firstAxis() const { return !Interleave; }
  uint32_t rowBytes() const { return Interleave ? Chunk * Interleave : bytesOf(Box[0]); }
  uint32_t sideOf(unsigned Dimension) const {
    return Interleave && Dimension + 2 == rank() ? 1 : Box[Dimension];
  }
  uint64_t rowCount() const {
    uint64_t Count = 1;
    for (unsigned Dimension = firstAxis(); !IsIm2col && Dimension < rank(); ++Dimension)
      Count *= (sideOf(Dimension) + Steps[Dimension] - 1) / Steps[Dimension];
    return IsIm2col ? Box[1] : Count;
  }

  /// Why no copy can use the map, or null.
  const char *findFlaw() const {
    if (LastDimension >= MaxRank || Type > DataType::PaddedU6 || Interleave > 2 || Swizzle > 3 ||
        Atom > SwizzleAtom::Bytes64)
      return "its rank, type, interleave or swizzle is unknown";
    if ((IsIm2col || Interleave) && rank() < 3)
      return "it has fewer than 3 dimensions";
    const uint64_t Alignment = Interleave == 2 || isPadded() ? 2 * Chunk : Chunk;
    if (Address % Alignment != 0)
      return "its address is not aligned";
    for (unsigned Dimension = 0; Dimension < rank(); ++Dimension) {
      if (Dimension && Pitches[Dimension - 1] % Alignment != 0)
        return "a stride is not aligned";
      if (Steps[Dimension] == 0 || Steps[Dimension] > MaxStep)
        return "an element stride is not from 1 to 8";
      const uint32_t Longest = IsIm2col && Dimension == 1 ? MaxPixels : MaxBoxSide;
      if ((!IsIm2col || Dimension < 2) && (Box[Dimension] == 0 || Box[Dimension] > Longest))
        return "a side of its box is empty or too long";
    }
    if (isPadded() && (Box[0] != PaddedRow || size(0) % PaddedRow != 0 || Interleave))
      return "its elements are padded, but not in rows of 128";
    if (Type == DataType::U4 && size(0) % 2 != 0)
      return "its rows end within a byte";
    if (Box[0] * bitsOf(Type) % (8 * Chunk) != 0)
      return "a row of its box is not a multiple of 16 bytes";
    if (Swizzle && (isPadded() ? PaddedRow : rowBytes()) > span())
      return "a row of its box is wider than its swizzle";
    return rowCount() * rowBytes() > MaxBoxBytes ? "its box is too large" : nullptr;
  }
};
static_assert(sizeof(TensorMap) == 128);

} // namespace waste::abi
