// The operands of `tcgen05` as they reach the runtime.
//
// A block's tensor memory lies behind its shared memory, one column of 128 cells after another. So
// `tcgen05.ld` and `tcgen05.st` are ordinary accesses, which every engine and check knows.
#pragma once

#include <cstdint>

namespace waste::abi {

constexpr uint32_t TensorLanes = 128, TensorColumns = 512, CellBytes = 4,
                   ColumnBytes = TensorLanes * CellBytes;

enum class ProductKind : uint8_t {
  F16,
  Tf32,
  F8f6f4,
  I8,
  // With a scale for each row's and column's whole, half or quarter.
  ScaledF8f6f4,
  ScaledF4ByHalves,
  ScaledF4ByQuarters,
};

/// In place of those of AsyncOperand. Two words are named from the lower.
enum ProductOperand : uint8_t {
  SumsAndShape, ///< The address of D, and the instruction's descriptor.
  FirstFactor,  ///< A descriptor, or an address.
  SecondFactor,
  /// The address of the metadata; and 0 if D is not added, or else 1 more than its halvings.
  MetadataAndInput,
  /// The addresses of A's and B's scales; or the mask of zero columns; or, in four operands, the
  /// lanes that are left as they are.
  ProductExtras,
};

/// Lanes by bits. The last three go to more than one quarter of the lanes.
enum class CopyShape : uint8_t {
  Wide128,
  Wide4,
  Narrow128,
  Narrow64Apart,
  Narrow64Together,
  Narrow32
};

} // namespace waste::abi
