// The services through which threads meet, fail, and use the heap and the clock.
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Printf.h"
#include "devrt/memory/DeviceView.h"

#include <chrono>

namespace waste::exec {
namespace {

BlockRunner &self() { return *BlockRunner::running(); }

void failLaunch(const abi::Site &Site, Outcome Result, KernelFinding Found) {
  reportFromKernel(self(), Site, std::move(Found));
  self().grid().fail(Result);
}

} // namespace

extern "C" abi::Block *__wasteBlock() { return &self().block(); }

extern "C" uint32_t __wasteMeet(const abi::Site *Site, uint32_t Meeting, uint32_t Key,
                                uint32_t Value, uint32_t Third) {
  return self().Threads.meet(Site, static_cast<abi::Meeting>(Meeting), Key, Value, Third);
}

extern "C" uint32_t __wasteWait(uint32_t Turns, uint32_t State) {
  return self().Threads.wait(Turns, State);
}

extern "C" void __wasteYield() { self().Threads.yield(); }

// A function that vector code calls a lane at a time cannot give way, and need not.
extern "C" void __wasteSleep(abi::Warp *Warp, uint32_t Lanes) {
  if (Warp)
    self().Warps.sleep(*Warp, Lanes);
  else if (self().runsScalarCode())
    self().Threads.sleep();
}

extern "C" uint32_t __wasteWarpBarrier(const abi::Site *Site, abi::Warp *Warp, uint32_t Meeting,
                                       uint32_t Key, uint32_t Votes, uint32_t Third) {
  return self().Warps.barrier(Site, *Warp, static_cast<abi::Meeting>(Meeting), Key, Votes, Third);
}

extern "C" void __wasteWarpYield(abi::Warp *Warp) { self().Warps.groupsOf(*Warp).yield(); }

extern "C" uint32_t __wasteWarpWait(abi::Warp *Warp, uint32_t Lanes, uint32_t Parked,
                                    uint32_t Eager, uint32_t Turns, uint32_t State) {
  return self().Warps.wait(*Warp, Lanes, Parked, Eager, Turns, State);
}

extern "C" void __wasteLanesMeet(const abi::Site *Site, abi::Warp *Warp, uint32_t Meeting,
                                 uint32_t Lanes, uint32_t Parked, uint32_t *Operands) {
  self().Warps.groupsOf(*Warp).meet(Site, static_cast<abi::Meeting>(Meeting), Lanes, Parked,
                                    Operands);
}

extern "C" void __wasteExitThread() {
  if (self().runsScalarCode() && needsFibers(*self().grid().Code))
    self().Threads.exit();
  self().abandon();
}

extern "C" void __wasteAssertFail(const abi::Site *Site, uint64_t Text, uint64_t File,
                                  uint32_t Line, uint64_t Function) {
  // Programs and scripts know the GPU's wording.
  const abi::Block &Block = self().block();
  std::string Condition = readDeviceString(*Site, Text);
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
               readDeviceString(*Site, File).c_str(), Line,
               readDeviceString(*Site, Function).c_str(), Block.BlockIdx.X, Block.BlockIdx.Y,
               Block.BlockIdx.Z, Block.ThreadIdx.X, Block.ThreadIdx.Y, Block.ThreadIdx.Z,
               Condition.c_str());
  failLaunch(*Site, Outcome::Assert,
             {report::Kind::Assert, "assertion '" + Condition + "' failed", "checked", {}, true});
}

extern "C" void __wasteTrap(const abi::Site *Site) {
  failLaunch(*Site, Outcome::Trap, {report::Kind::Trap, "trap", "reached", {}, true});
}

extern "C" void __wasteBadCall(const abi::Site *Site) {
  failLaunch(
      *Site, Outcome::InvalidProgramCounter,
      {report::Kind::BadCall,
       "call through a pointer that is not to a device function of this type",
       "called",
       {{{},
         "a function's address, or an object with virtual functions, is valid in a "
         "kernel only if device code of the same file made it, or of one linked with -rdc=true"}},
       true});
}

extern "C" uint64_t __wasteMalloc(uint64_t Size) {
  return memory::allocateFromHeap(*self().grid().Work.Heap, Size);
}

extern "C" void __wasteFree(const abi::Site *Site, uint64_t Address) {
  if (!Address)
    return;
  if (!memory::freeToHeap(Address)) {
    reportFromKernel(self(), *Site,
                     {report::Kind::InvalidFree,
                      "free of a pointer that is not a live block from malloc or new",
                      "freed",
                      {},
                      false});
    return;
  }
  for (uint32_t I = 0; I < self().grid().Code->WindowCount; ++I)
    if (self().window(I).Begin == Address)
      self().window(I) = {};
}

extern "C" uint64_t __wasteClock() {
  // The device's clock rate is 1 GHz.
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace waste::exec
