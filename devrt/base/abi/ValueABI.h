// How code that follows undefined values talks to the runtime. Only the JIT makes such code, so
// nothing here is ever stored.
//
// Each value has a shadow: the set of its bits that are undefined, and an origin.
#pragma once

#include "devrt/base/abi/KernelABI.h"

namespace waste::abi {

/// 0 for a value that is defined. Otherwise the index of the ValueSite that gave it an undefined
/// bit, perhaps with OnlyMoved. Of two origins, a result takes the greater.
using Origin = uint16_t;

/// Nothing has computed with the undefined bits, so they may be padding that is being copied.
constexpr Origin OnlyMoved = 0x8000;

enum class ValueRole : uint8_t {
  // These are only origins. The first three are also the first three sites of each kernel.
  Defined,
  Unknown,  ///< Stands for the sites whose index is too large.
  Transfer, ///< The runtime has copied it from global memory.
  Variable, ///< A register or local variable that is not set.
  Use,      ///< The first computation with such a variable.
  Shuffle,  ///< From a lane that takes no part.
  Vote,     ///< Of another lane, which was undefined.
  Product,  ///< Of matrices, with an undefined element in the same row or column.
  // These take an address. The first gives a shadow, and the next three take one.
  Read,
  Write,
  Copy,   ///< A write of what may be padding.
  Update, ///< Gives the shadow of the old value.
  Fill,   ///< Gives a range the origin, which may be 0. The size is in place of the bits.
  /// Takes a matrix descriptor as its address, and a MatrixForm in place of the bits. They give
  /// the rows of A, or the columns of B, as ptx/UndefinedBits.h has them.
  SharedRows,
  SharedColumns,
  // These take a shadow that is not defined, and report it.
  Branch,
  Address,
};

constexpr uint32_t FixedValueSites = 3;
constexpr uint32_t NoWindow = UINT32_MAX;

/// Those of a kernel form one array.
struct ValueSite {
  const char *File;
  const char *Name; ///< Of a variable.
  const InlinedCall *InlinedAt;
  uint32_t Line, Column;
  uint32_t Index;
  /// An access need not call the runtime while it moves defined values at addresses that are less
  /// than this window's Limit from its Begin.
  uint32_t Window;
  uint32_t Size; ///< Of an access; at most 8 bytes.
  ValueRole Role;
};

constexpr Origin originOfSite(uint64_t Index) {
  return Index < OnlyMoved ? static_cast<Origin>(Index) : static_cast<Origin>(ValueRole::Unknown);
}

} // namespace waste::abi

#pragma GCC visibility push(default)
extern "C" {

/// The arrays have an element for each lane. The shadows that result replace those given.
void __wasteFollowLanes(const waste::abi::ValueSite *Site, const waste::abi::Warp *Warp,
                        uint32_t Lanes, const uint64_t *Addresses, uint64_t *Bits,
                        waste::abi::Origin *Origins);
/// The result has the bits in its lower half, and the origin in its upper.
__uint128_t __wasteFollowThread(const waste::abi::ValueSite *Site, uint64_t Address, uint64_t Bits,
                                uint32_t Origin);
}
#pragma GCC visibility pop
