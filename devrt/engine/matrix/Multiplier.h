// The meaning of a matrix product, for every engine. abi/MatrixForm.h has the layouts.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/abi/MatrixForm.h"

#include <vector>

namespace waste::matrix {

constexpr unsigned TileLines = 8, LineBytes = 16, QuadSize = 4;

struct alignas(64) Tile {
  uint32_t Words[abi::WarpSize];
};

/// A B that several products have, as the first of them made it ready.
struct PreparedB {
  enum Kind : uint8_t { Nothing, Widened, Arranged };
  Kind Form = Nothing;
  std::vector<Tile> Tiles;
};

/// All in registers' layout, wherever they came from.
struct Operands {
  const abi::Product &What;
  const Tile *A, *B, *Metadata;
  Tile *Sums;
  bool AddsC = true;
  PreparedB *Prepared = nullptr;
  const Tile *ScalesOfA = nullptr, *ScalesOfB = nullptr;
};

/// Room for operands in the forms that the sums are made from.
struct Workspace {
  /// A word has at most 8 elements that are widened.
  static constexpr unsigned MaxWideDepth = 8 * abi::MaxDepth;

  Tile WideA[abi::MaxBands * MaxWideDepth], WideB[abi::MaxStrips * MaxWideDepth];
  Tile Sums[2 * abi::MaxSquares], NegatedA[abi::MaxBands * abi::MaxDepth];
  // A sparse A has two bands.
  Tile DenseA[2 * abi::MaxDepth], Pattern[2 * abi::MaxDepth], WidePattern[2 * MaxWideDepth];
};

class Multiplier {
public:
  /// With IsExact, sums have the bits that an H100 gives. Otherwise each is a chain of fused
  /// multiply-adds in single precision, in an order that does not depend on the CPU.
  Multiplier(unsigned CpuLevel, bool IsExact);

  void multiply(Operands Given, Workspace &Room) const;

private:
  using Method = void (*)(const Operands &, Workspace &);
  Method Blocked;
  bool IsExact;
};

} // namespace waste::matrix
