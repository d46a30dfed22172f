#include "devrt/engine/exec/LaneGroups.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/BlockRunner.h"

#include <algorithm>
#include <utility>
#include <valgrind/memcheck.h>

// Declared here, since it is there only if the program has the sanitizer.
extern "C" [[gnu::weak, gnu::visibility("default")]] void
__asan_unpoison_memory_region(const volatile void *Begin, size_t Size);

namespace waste::exec {
namespace {

using cpu::switchWarps;

/// A function may keep this much below its stack pointer.
constexpr size_t RedZoneSize = 128;

/// Frames are copied whole, with the gaps between their variables.
void expose(const char *Frames, size_t Size) {
  if (__asan_unpoison_memory_region)
    __asan_unpoison_memory_region(Frames, Size);
  VALGRIND_MAKE_MEM_DEFINED(Frames, Size);
}

} // namespace

void LaneGroups::attach(abi::Warp &Warp, char *Top) {
  Self = &Warp;
  FramesEnd = Top - OwnStackSize;
  for (Group &Each : Groups)
    Each.Lanes = 0;
  OnStack = Groups.data();
  OnStack->Lanes = Warp.Lanes;
  Met.start(Owner.BlockBarriers, Warp.Index, Warp.Lanes);
  Scheduler.Of = this;
  cpu::prepareWarp(Scheduler, Top,
                   [](abi::Warp *Own) { static_cast<SchedulerFiber *>(Own)->Of->schedule(); });
  Warp.IsParted = true;
}

/// The running group's other lanes have finished.
void LaneGroups::narrowTo(uint32_t Lanes) {
  Met.finish(OnStack->Lanes & ~Lanes);
  OnStack->Lanes = Lanes;
}

void LaneGroups::part(uint32_t Lanes, uint32_t Parked) {
  narrowTo(Lanes | Parked);
  Leaving = Parked;
  switchWarps(&Inside, &Scheduler);
}

void LaneGroups::wait(uint32_t Lanes, uint32_t Parked) {
  // As in scalar code, a further turn would take the group out of step.
  if (Parked || !OnStack->HasYielded)
    part(Lanes, Parked);
  OnStack->HasYielded = false;
}

void LaneGroups::meet(const abi::Site *Site, abi::Meeting Kind, uint32_t Lanes, uint32_t Parked,
                      uint32_t *Operands) {
  Met.arrive(Lanes, Site, Kind, {Operands, Operands + abi::WarpSize, Operands + 2 * abi::WarpSize});
  part(Lanes, Parked);
  std::copy_n(Met.results(), abi::WarpSize, Operands);
}

void LaneGroups::yield() {
  OnStack->HasYielded = true;
  switchWarps(&Inside, &Scheduler);
}

void LaneGroups::finish() {
  narrowTo(0);
  yield();
  __builtin_unreachable();
}

void LaneGroups::schedule() {
  fork(std::exchange(Leaving, 0));
  while (true) {
    for (Group &Each : Groups)
      if (uint32_t Ready = Each.Lanes & ~Met.waiting())
        run(Each, Ready);
    bool HasYielded = Met.unfinished() & ~Met.waiting();
    if (!Met.release() || HasYielded)
      Owner.Warps.takeTurns(*Self);
  }
}

void LaneGroups::run(Group &Next, uint32_t Lanes) {
  if (OnStack != &Next) {
    if (OnStack->Lanes)
      save(*OnStack);
    restore(Next);
    OnStack = &Next;
  }
  // Lanes that came to a warp function with different masks need not leave it together.
  fork(Next.Lanes & ~Lanes);
  Owner.Waits.noteRun(Self->Index, Lanes);
  Self->Kept = Lanes;
  Self->IsParted = Lanes != Met.unfinished();
  switchWarps(&Scheduler, &Inside);
  fork(std::exchange(Leaving, 0));
}

void LaneGroups::fork(uint32_t Lanes) {
  if (!Lanes)
    return;
  Group &Copy = *std::ranges::find(Groups, 0U, &Group::Lanes);
  save(Copy);
  Copy.Lanes = Lanes;
  OnStack->Lanes &= ~Lanes;
}

void LaneGroups::save(Group &To) const {
  To.StackPointer = Inside.StackPointer;
  To.FramePointer = Inside.FramePointer;
  To.ResumeAt = Inside.ResumeAt;
  char *Begin = static_cast<char *>(Inside.StackPointer) - RedZoneSize;
  expose(Begin, FramesEnd - Begin);
  To.Frames.assign(Begin, FramesEnd);
}

void LaneGroups::restore(const Group &From) {
  Inside.StackPointer = From.StackPointer;
  Inside.FramePointer = From.FramePointer;
  Inside.ResumeAt = From.ResumeAt;
  char *Begin = FramesEnd - From.Frames.size();
  expose(Begin, From.Frames.size());
  std::ranges::copy(From.Frames, Begin);
}

} // namespace waste::exec
