// One `tcgen05.mma`, `tcgen05.cp` or `tcgen05.shift`, with its descriptors taken apart.
//
// A product's D lies along the lanes, a row in each, and 16 lanes are a *slab*. A block with fewer
// than 128 rows either leaves every other slab alone, or cuts the columns of D into parts:
//
//   slab                0    1    2    3    4    5    6    7
//   128 rows            0   16   32   48   64   80   96  112     the slab's first row
//   64, in half         0    -   16    -   32    -   48    -
//   64, in 2 parts      0   16   32   48 |  0   16   32   48
//   32, in 4 parts      0   16 |  0   16 |  0   16 |  0   16
//
// A slab finds its rows of A, its metadata and its scales in its own lanes, or its own quarter.
// In a pair, each block has its own rows, and half the columns of B.
#pragma once

#include "devrt/engine/exec/SharedMatrices.h"
#include "devrt/engine/exec/TensorMemory.h"

namespace waste::exec {

constexpr unsigned SlabLanes = 16, SlabCount = abi::TensorLanes / SlabLanes;

struct TensorOperation {
  /// Ends the launch if the operands make no sense.
  TensorOperation(const AsyncCall &Call, unsigned Lane);

  const char *name() const;
  bool isProduct() const { return Op == abi::AsyncOp::MultiplyIntoColumns; }

  abi::AsyncOp Op;
  unsigned Blocks;
  // What it accesses in each block. Those that it lacks have no bands, or no columns.
  SharedMatrix A{}, B{}; ///< A copy's source is A.
  Cells Target, AInColumns, Metadata, ScalesOfA, ScalesOfB;

  abi::CopyShape Shape{};

  // Of a product.
  abi::MatrixForm Form{}; ///< For one slab.
  unsigned Rows = 0, Parts = 1;
  bool AddsC = false, ShiftsA = false;
  unsigned Halvings = 0;
  unsigned FirstScaleOfA = 0, FirstScaleOfB = 0; ///< Bytes of a cell.
  uint64_t ZeroColumns = 0;                      ///< The descriptor of `.ws`.
  std::array<uint16_t, size_t{2} * SlabCount> KeptLanes{};

  bool usesSlab(unsigned Slab) const {
    return Target.Lanes > SlabLanes || Slab % 2 == Target.First.Lane / SlabLanes;
  }
  unsigned firstRowOf(unsigned Slab) const {
    return (Target.Lanes > SlabLanes ? Slab : Slab / 2) * SlabLanes % Rows;
  }
  unsigned partOf(unsigned Slab) const { return Slab * Parts / SlabCount; }
  unsigned firstColumnOfB() const { return ZeroColumns >> 56 & 0x3f; }
  bool isZeroColumn(unsigned Column) const;
  /// Whether Next only goes on adding to the same sums.
  bool isContinuedBy(const TensorOperation &Next) const;
};

} // namespace waste::exec
