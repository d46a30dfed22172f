// What one request of a warp costs a GPU.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <array>

namespace waste::profile {

constexpr uint32_t SectorSize = 32, BankWidth = 4, WidestRequest = 16;

/// One instruction of one warp.
struct Request {
  uint32_t Lanes = 0;
  uint32_t Size = 0;                            ///< Bytes for each lane; at most WidestRequest.
  std::array<uint64_t, abi::WarpSize> Values{}; ///< Addresses, or the ways taken at a branch.
};

struct Cost {
  uint32_t Total;
  uint32_t Excess; ///< The part that the best pattern would not pay.
};

/// The sectors that it touches in global memory.
Cost sectorsOf(const Request &Access);

/// The passes that shared memory needs to serve it, with 16 or 32 banks.
Cost passesOf(const Request &Access, bool Reads, uint32_t Banks);

/// An atomic operation takes a turn for each lane at its most wanted address.
Cost turnsOf(const Request &Update);

/// The ways that the lanes take. A branch that parts them has an excess of 1.
Cost waysOf(const Request &Branch);

/// That of the device which the program runs on.
uint32_t bankCount();

} // namespace waste::profile
