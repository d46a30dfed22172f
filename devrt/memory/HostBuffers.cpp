#include "devrt/memory/HostBuffers.h"

#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/HostHeap.h"
#include "devrt/memory/Memory.h"

namespace waste::memory {

/// Zeros if there is none, or if the heap's blocks are not listed.
static HostBlock findHeapBlock(uint64_t Address) {
  static const auto FindInHeap = reinterpret_cast<decltype(&__wasteFindHostBlock)>(
      platform::findSymbol("__wasteFindHostBlock"));
  HostBlock Block{};
  return FindInHeap && FindInHeap(Address, &Block) ? Block : HostBlock{};
}

static std::optional<Region> findHostBlock(uint64_t Address) {
  if (!runOptions().checksHostBuffers())
    return std::nullopt;
  if (const HostBlock Block = findHeapBlock(Address); Block.Serial != 0)
    return Region{Block.Begin, Block.Size, nullptr, false};
  if (const std::optional<report::StaticObject> Object = report::findStaticObject(Address))
    return Region{Object->Begin, Object->Size, nullptr, false};
  return std::nullopt;
}

uint64_t checkHostBuffer(uint64_t Address, uint64_t Size, const std::string &Verb) {
  const std::optional<Region> Block = findHostBlock(Address);
  // The system call is lost in a large copy, which is also the one that can go far astray.
  constexpr uint64_t LeastToAskAbout = uint64_t{64} << 10;
  if (Block ? contains(*Block, Address, Size)
            : Size < LeastToAskAbout || isHostMemory(Address, Size))
    return Size;
  const uint64_t Safe = Block ? Block->Begin + Block->Size - Address : 0;
  const std::string Where =
      Block ? "at offset " + std::to_string(Address - Block->Begin) + " of a host buffer of " +
                  report::counted(Block->Size, "byte") + ", running " +
                  report::counted(Size - Safe, "byte") + " past its end"
            : "at " + report::hex(Address) + ", where the host has not that much memory";
  report::submitAt(report::CallSite::here(),
                   {report::Kind::BadCopy,
                    {},
                    "a copy " + Verb + " " + report::counted(Size, "byte") + " " + Where,
                    "",
                    {},
                    /*GpuReports=*/false});
  return Safe;
}

BorrowedBuffer::BorrowedBuffer(uint64_t Address) : Address(Address) {
  if ((runOptions().Checks & CheckMemory) == 0)
    return;
  Serial = findHeapBlock(Address).Serial;
  Holder = platform::frameHolding(Address);
  Borrower = report::CallSite::here();
}

bool BorrowedBuffer::checkLive(const char *Verb) const {
  const bool IsFreed = Serial != 0 && findHeapBlock(Address).Serial != Serial;
  if (!IsFreed && !(Holder && platform::hasReturned(*Holder)))
    return true;
  report::submitAt(
      Borrower,
      {report::Kind::UseAfterFree,
       {},
       "a copy in a graph " + std::string(Verb) +
           (IsFreed ? " host memory that has been freed"
                    : " a local variable of a function that has returned"),
       "",
       {{{}, "a graph keeps only the address, so the memory must last until its last launch ends"}},
       /*GpuReports=*/false});
  return false;
}

bool checkStandardPointer(uint64_t Address) {
  if (!runOptions().StandardPointers)
    return true;
  const std::optional<Allocation> Known = findAllocation(Address);
  if (!Known || Known->From != Origin::Device || Known->Range.Begin == Address)
    return true;
  report::submitFromHost(report::Kind::BadCopy,
                         "--standard-ptr refuses a pointer " + describePlace(Address),
                         noteOrigin(Address));
  return false;
}

} // namespace waste::memory
