// Decides, for every engine, when the lanes of a warp that have come to a meeting go on.
//
// Lanes meet at a warp function if they call the same one with the same mask, from anywhere in the
// code. They go on once all that the mask names have come or finished. At __activemask they meet
// if they are at the same place. Once all unfinished lanes are at barriers, the warp arrives there.
#pragma once

#include "devrt/engine/exec/Barriers.h"

namespace waste::exec {

class Meetings {
public:
  void start(Barriers &OfBlock, uint32_t WarpIndex, uint32_t Lanes) {
    Block = &OfBlock;
    Warp = WarpIndex;
    Unfinished = Lanes;
    AtFunction = AtActiveMask = AtBarrier = Passing = RoundsWaited = 0;
  }

  /// The operands are those of abi::Meeting. The site is needed only at __activemask and the grid.
  void arrive(unsigned Lane, const abi::Site *Site, abi::Meeting Kind, uint32_t Key, uint32_t Value,
              uint32_t Third);
  /// The same for several lanes. Each operand has an element for each lane of the warp.
  void arrive(uint32_t Lanes, const abi::Site *Site, abi::Meeting Kind,
              const std::array<const uint32_t *, 3> &Operands);
  void finish(uint32_t Lanes) { Unfinished &= ~Lanes; }

  uint32_t unfinished() const { return Unfinished; }
  uint32_t waiting() const { return AtFunction | AtActiveMask | AtBarrier; }

  /// Returns the lanes that go on. Every lane that is not waiting must have had a turn.
  uint32_t release();
  /// Only those at warp functions that lack nobody. This may be asked at any time.
  uint32_t releaseComplete() { return releaseGroups(AtFunction, false); }
  /// By lane. One lasts until its lane comes to the next meeting.
  const uint32_t *results() const { return Results; }

private:
  uint32_t &waitingAt(abi::Meeting Kind);
  uint32_t groupOf(uint32_t Among) const;
  uint32_t releaseGroups(uint32_t &Waiting, bool WithoutAbsentees);
  uint32_t passBarrier();

  alignas(64) uint32_t Kinds[abi::WarpSize]{}, Keys[abi::WarpSize]{}, Values[abi::WarpSize]{},
      Thirds[abi::WarpSize]{}, Results[abi::WarpSize]{};
  Barriers *Block = nullptr;
  uint32_t Warp = 0, Unfinished = 0;
  uint32_t AtFunction = 0, AtActiveMask = 0, AtBarrier = 0;
  uint32_t Passing = 0; ///< The lanes that hold the ticket.
  Barriers::Ticket Held{};
  unsigned RoundsWaited = 0;
};

} // namespace waste::exec
