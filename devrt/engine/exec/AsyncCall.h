// One asynchronous instruction as some lanes of a warp issue it, in any engine.
#pragma once

#include "devrt/engine/exec/AsyncEvent.h"
#include "devrt/engine/exec/KernelMemory.h"

#include <bit>

namespace waste::exec {

/// The regions that a launch's asynchronous operations have used lately.
class RegionCache {
public:
  /// The answer lasts until the next question.
  const KernelRegion *find(const BlockRunner &Self, uint64_t Address) {
    for (const KernelRegion &Each : Known)
      if (Address - Each.Begin < Each.Size)
        return &Each;
    return lookUp(Self, Address);
  }

private:
  const KernelRegion *lookUp(const BlockRunner &Self, uint64_t Address);

  std::array<KernelRegion, 16> Known{};
  KernelRegion Passing{}; ///< One that a kernel may free.
  unsigned Oldest = 0;
};

/// An access that an operation is going to make.
struct Reach {
  uint64_t Address;
  uint32_t Size, Alignment;
  abi::AccessKind Kind;
};

struct AsyncCall {
  BlockRunner &Block;
  RegionCache &Regions;
  const abi::AsyncSite &Site;
  abi::Warp *Fiber; ///< Null in scalar code.
  uint32_t Warp, Lanes, Varying;
  abi::AsyncOperands &Operands;

  bool has(abi::AsyncFlags Flag) const { return Site.Form.Flags & Flag; }
  unsigned firstLane() const { return std::countr_zero(Lanes); }
  uint64_t operand(unsigned Which, unsigned Lane) const {
    return Varying >> Which & 1 ? Operands.ByLane[Which][Lane] : Operands.Common[Which];
  }
  const uint64_t *byLane(unsigned Which) const;

  /// Calls Visit(first lane, lanes) for each set of lanes with the same operands.
  template <class Visitor> void forEachParty(Visitor Visit) const {
    for (uint32_t Left = Lanes; Left;) {
      const uint32_t Party = Varying ? partyAmong(Left) : Left;
      Visit(static_cast<unsigned>(std::countr_zero(Left)), Party);
      Left &= ~Party;
    }
  }
  uint32_t partyAmong(uint32_t Left) const;

  /// The region that holds a valid access. Null if it is not valid.
  const KernelRegion *find(const Reach &Wanted) const;
  /// Reports an access that is not valid, and ends the launch if a GPU would.
  void refuse(unsigned Lane, const Reach &Wanted) const;
  /// The real memory of an access that must be to shared memory. Null once it has been refused.
  char *resolveShared(unsigned Lane, const Reach &Wanted) const;
  /// Ends the launch unless Result is a success.
  void report(unsigned Lane, report::Kind What, std::string Subject, Outcome Result,
              std::vector<report::Note> Notes = {}) const;

  bool isObserved() const { return Site.Events[0]; }
  /// Returns the event's number, or 0 if nobody watches.
  uint64_t tell(AsyncEvent::Kind What, uint32_t Telling, const void *Mbarrier = nullptr,
                uint64_t Amount = 0) const;
  void raise(abi::AsyncRole Role, uint32_t Raising, const uint64_t *First,
             const uint64_t *Second) const;
  void raiseForLane(abi::AsyncRole Role, unsigned Lane, uint64_t First, uint64_t Second) const;
};

} // namespace waste::exec
