// The columns of tensor memory that a block has allocated, and the checks of what it does there.
#pragma once

#include "devrt/base/abi/TensorCoreABI.h"
#include "devrt/engine/exec/AsyncCall.h"

namespace waste::exec {

/// Each warp of a group has a quarter of the lanes.
constexpr unsigned Quarters = abi::TensorLanes / abi::WarpSize;

struct TensorAddress {
  TensorAddress() = default;
  /// Libraries keep the index of a byte in the top two bits.
  explicit TensorAddress(uint32_t Bits) : Lane(Bits >> 16 & 0x3fff), Column(Bits & UINT16_MAX) {}
  TensorAddress(uint32_t Lane, uint32_t Column) : Lane(Lane), Column(Column) {}

  /// In bytes from the first cell.
  uint32_t offset() const { return Column * abi::ColumnBytes + Lane * abi::CellBytes; }
  bool operator==(const TensorAddress &) const = default;

  uint32_t Lane = 0, Column = 0;
};

/// The same lanes in one quarter or in several.
struct Cells {
  TensorAddress First;
  unsigned Columns = 0, Lanes = abi::WarpSize, QuarterCount = Quarters;

  /// Calls Visit(offset, bytes).
  template <class Visitor> void forEachRange(Visitor Visit) const {
    if (Columns && Lanes * QuarterCount == abi::TensorLanes)
      return Visit(First.offset(), Columns * abi::ColumnBytes);
    for (unsigned Index = 0; Index < Columns * QuarterCount; ++Index)
      Visit(TensorAddress(First.Lane + Index % QuarterCount * abi::WarpSize,
                          First.Column + Index / QuarterCount)
                .offset(),
            Lanes * abi::CellBytes);
  }
  bool operator==(const Cells &) const = default;
};

class TensorMemory {
public:
  // The meanings of the abi::AsyncOp of each.
  bool allocate(const AsyncCall &Call);
  void release(const AsyncCall &Call);
  void giveUpAllocating(const AsyncCall &Call) { GaveUpAt = Call.Site.Place; }
  uint32_t locate(const AsyncCall &Call) const;

  /// Reports cells that are not allocated, and ends the launch for those that do not exist.
  void check(const AsyncCall &Call, unsigned Lane, const char *Subject, const Cells &Wanted) const;
  /// Ends the launch if any columns are still allocated.
  void endBlock(BlockRunner &Block);

private:
  static constexpr unsigned UnitColumns = 32, UnitCount = abi::TensorColumns / UnitColumns;

  struct Unit {
    const abi::Site *AllocatedAt, *FreedAt;
    uint32_t Warp, FirstColumn, Columns; ///< Of its last allocation.

    bool isAllocated() const { return AllocatedAt && !FreedAt; }
  };

  std::span<Unit> unitsOf(uint32_t FirstColumn, uint32_t Columns) {
    return std::span(Units).subspan(FirstColumn / UnitColumns, Columns / UnitColumns);
  }
  std::vector<report::Note> noteAllocations() const;

  std::array<Unit, UnitCount> Units{};
  const abi::Site *GaveUpAt = nullptr;
};

} // namespace waste::exec
