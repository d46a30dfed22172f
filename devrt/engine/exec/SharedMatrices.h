// The operands that `wgmma` and `tcgen05` take from shared memory.
#pragma once

#include "devrt/engine/matrix/Multiplier.h"

#include <optional>
#include <string>

namespace waste::exec {

class BlockRunner;

/// Some bands of A or strips of B, which have 8 lines each.
struct SharedMatrix {
  uint64_t Descriptor;
  bool IsTransposed; ///< Its elements lie along M or N.
  unsigned FirstBand, Bands, Depth;
  uint8_t ElementBytes = 2;
  /// 4 or 6 if each piece has 16 such elements, and then padding. They are read as bytes that hold
  /// a number of 6 bits.
  uint8_t PackedBits = 0;
  bool HasWideAtoms = false; ///< Its swizzle exchanges 32 bytes at a time, among 4 pieces.

  unsigned pieceCount() const { return Bands * Depth * matrix::TileLines; }

  bool operator==(const SharedMatrix &) const = default;
};

/// Where one of its pieces of 16 bytes is, in the block's shared memory.
uint32_t offsetOfPiece(const SharedMatrix &Matrix, unsigned Index);

/// The same for the first piece of a band.
uint32_t offsetOfBand(const SharedMatrix &Matrix, unsigned Band);

/// For a matrix that is known to lie within the shared memory, or its shadow, at Shared.
void readTiles(const char *Shared, const SharedMatrix &Matrix, matrix::Tile *To);

/// Such as "16 bytes past the end of shared 'tile' (1024 bytes)". Nothing if all lies in variables.
std::optional<std::string> findOverrun(const BlockRunner &Self, const SharedMatrix &Matrix);

constexpr const char *DescriptorAdvice =
    "its descriptor gives the start, the two offsets and the swizzle";

/// For `wgmma`. Returns false, after a report, if some of it lies outside its variable.
bool readShared(BlockRunner &Self, const abi::Site &Site, const SharedMatrix &Matrix,
                matrix::Tile *To);

/// The same from abi::Block::SharedShadow. False if the matrix is not within shared memory.
bool readShadow(const BlockRunner &Self, const SharedMatrix &Matrix, matrix::Tile *To);

} // namespace waste::exec
