// What lets vector code for the checks leave out the events that would tell them nothing.
//
// Only the JIT makes such code. The scalar engine, the interpreter and the profile's code raise
// every event, and the runtime comes to the same conclusions.
#pragma once

#include "devrt/base/abi/KernelABI.h"

namespace waste::abi {

constexpr uint32_t MaxWarps = 32;

/// Of one block. Heeded and HaveJustMet have a bit for each warp.
struct Attendance {
  /// Where a thread last arrived at the block's barrier, if that has not opened since. Lanes that
  /// come to the same place only add themselves to AtBarrier, unless their warp is Heeded.
  const EventSite *Awaited;
  uint32_t Heeded;
  /// Their last event was a warp function for all lanes, so another one changes nothing.
  uint32_t HaveJustMet;
  /// Cleared when the first lane leaves. The others then raise no event.
  uint32_t AtBarrier[MaxWarps];
};

} // namespace waste::abi

/// __wasteWarpEvent for an access. Within each row of RowWidth lanes the addresses are Stride
/// apart; a width of 0 promises nothing. The runtime may set Begin and Limit of Quiet, unless it is
/// null, to a range of bytes in which the site need raise no event.
extern "C" [[gnu::visibility("default")]] void
__wasteAccessEvent(const waste::abi::EventSite *Site, const waste::abi::Warp *Warp, uint32_t Lanes,
                   const uint64_t *First, const uint64_t *Second, uint64_t Base, int64_t Stride,
                   uint32_t RowWidth, waste::abi::Window *Quiet);
