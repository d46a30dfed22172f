#include "devrt/exec/NamedBarriers.h"

#include "devrt/exec/WarpLayout.h"
#include "devrt/exec/Worker.h"

#include <bit>

namespace waste::exec {

/// Returns how often the barrier had opened before.
uint32_t NamedBarriers::arriveAsWarp(State &Barrier, uint32_t Threads, uint32_t Votes) {
  uint32_t Ticket = Barrier.Openings;
  Barrier.Votes += std::popcount(Votes);
  Barrier.Arrived += abi::WarpSize;
  if (Barrier.Arrived >= Threads) {
    Barrier.Counted[Barrier.Openings++ % 2] = Barrier.Votes;
    Barrier.Arrived = Barrier.Votes = 0;
  }
  return Ticket;
}

uint32_t NamedBarriers::arrive(abi::Warp *Warp, uint32_t Id, uint32_t Threads, uint32_t Votes,
                               bool Waits) {
  if (Threads == 0 && Waits)
    return Owner.barrier(Warp, Votes);
  WereUsed = true;
  State &Barrier = States[Id % Count];
  uint32_t Ticket = 0;
  if (Warp) {
    Ticket = arriveAsWarp(Barrier, Threads, Votes);
  } else {
    Votes = Owner.Threads.ballot(UINT32_MAX, Votes != 0);
    uint32_t Leader = std::countr_zero(Owner.Threads.ballot(UINT32_MAX, true));
    if (Owner.block().Lane == Leader)
      Ticket = arriveAsWarp(Barrier, Threads, Votes);
    Ticket = Owner.Threads.shuffle(UINT32_MAX, Ticket, Leader);
  }
  while (Waits && Barrier.Openings == Ticket) {
    if (Warp)
      Owner.Warps.yield(*Warp);
    else
      Owner.Threads.yield();
  }
  return Barrier.Counted[Ticket % 2];
}

} // namespace waste::exec
