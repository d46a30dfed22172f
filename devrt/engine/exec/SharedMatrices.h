// The operands that `wgmma` takes from shared memory.
#pragma once

#include "devrt/engine/matrix/Multiplier.h"

namespace waste::exec {

class BlockRunner;

/// Some bands of A or strips of B, which have 8 lines each.
struct SharedMatrix {
  uint64_t Descriptor;
  bool IsTransposed; ///< Its elements have 16 bits, and lie along M or N.
  unsigned FirstBand, Bands, Depth;

  bool operator==(const SharedMatrix &) const = default;
};

/// Where one of its pieces of 16 bytes is, in the block's shared memory.
uint32_t offsetOfPiece(const SharedMatrix &Matrix, unsigned Index);

/// The same for the first piece of a band.
uint32_t offsetOfBand(const SharedMatrix &Matrix, unsigned Band);

/// Returns false, after a report, if some of it lies outside its variable.
bool readShared(BlockRunner &Self, const abi::Site &Site, const SharedMatrix &Matrix,
                matrix::Tile *To);

/// The same from abi::Block::SharedShadow. False if the matrix is not within shared memory.
bool readShadow(const BlockRunner &Self, const SharedMatrix &Matrix, matrix::Tile *To);

} // namespace waste::exec
