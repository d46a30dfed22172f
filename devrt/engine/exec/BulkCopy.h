// A bulk or tensor copy whose addresses have been worked out and checked, and whose bytes have not
// moved yet. One side is a tile of shared memory, and the other a list of pieces.
#pragma once

#include "devrt/base/abi/TensorMap.h"
#include "devrt/engine/exec/AsyncCall.h"

#include <optional>
#include <vector>

namespace waste::exec {

class Journal;

struct BulkCopy {
  struct Piece {
    uint64_t Address;
    char *Memory;          ///< Null for what a load fills in.
    uint32_t Offset, Size; ///< In the tile, before any padding or swizzle.
  };

  char *Tile = nullptr; ///< Null if it is not valid; then nothing moves.
  uint32_t TileSize = 0;
  uint32_t Bytes = 0; ///< What an mbarrier is told.
  uint32_t Span = 0;  ///< Of the swizzle, or 0.
  bool Loads = false;
  abi::Reduction Reduces = abi::Reduction::None;
  abi::DataType Type = abi::DataType::U8;
  abi::SwizzleAtom Atom = abi::SwizzleAtom::Bytes16;
  uint16_t Filling = 0;
  uint16_t ByteMask = UINT16_MAX;           ///< Those of each 16 that a store writes.
  std::optional<abi::ClusterAnswer> Answer; ///< What is loaded in place of memory.
  std::vector<Piece> Pieces;

  /// Each makes this the copy that one lane asks for, and reports what is wrong with it.
  void planPlain(const AsyncCall &Call, unsigned Lane);
  void planTensor(const AsyncCall &Call, unsigned Lane);
  void planAnswer(const AsyncCall &Call, unsigned Lane);

  /// Raises the events of one side.
  void showTile(const AsyncCall &Call, unsigned Lane) const;
  void showPieces(const AsyncCall &Call, unsigned Lane) const;

  /// Gives the destination the undefined bytes of the source, if values are followed.
  void passShadows(const AsyncCall &Call) const;

  /// Writes is null unless the block may be started again.
  void land(Journal *Writes) const;

  // For planning.
  void begin(const AsyncCall &Call, unsigned Lane, uint32_t Size, uint32_t Alignment);
  void addPiece(const Piece &Added);
  /// Looks the range up, and reports it if it is not valid.
  void addRange(const AsyncCall &Call, unsigned Lane, uint64_t Address, uint32_t Offset,
                uint32_t Size);
};

/// A tensor copy calls this for each row.
[[gnu::always_inline]] inline void BulkCopy::addPiece(const Piece &Added) {
  if (!Added.Size || (!Added.Memory && !Loads))
    return;
  if (Piece *Last = Pieces.empty() ? nullptr : &Pieces.back();
      Last && Last->Offset + Last->Size == Added.Offset &&
      (Last->Memory ? Last->Memory + Last->Size == Added.Memory &&
                          Last->Address + Last->Size == Added.Address
                    : !Added.Memory))
    Last->Size += Added.Size;
  else
    Pieces.emplace_back() = Added;
}

} // namespace waste::exec
