#include "devrt/engine/exec/Stacks.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"

#include <algorithm>
#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <cstdint>
#include <exception>
#include <new>
#include <valgrind/valgrind.h>

// Declared here, since they are there only if the program has the sanitizer.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void
__sanitizer_start_switch_fiber(void **FakeStack, const void *Bottom, size_t Size);
[[gnu::weak, gnu::visibility("default")]] void
__sanitizer_finish_switch_fiber(void *FakeStack, const void **OldBottom, size_t *OldSize);
}

namespace waste::exec {
namespace {

using cpu::PageSize;
constexpr size_t GuardSize = 4 * PageSize;

/// Stacks that all began at a page boundary would fight over the same cache sets.
constexpr size_t Stagger = size_t{9} * 64;

/// A guard takes two of the 65,530 mappings that Linux allows a process. Only a cooperative launch
/// of scalar code needs more stacks than this, and the rest go without.
constexpr size_t MaxGuards = 24576;
std::atomic<size_t> GuardsInUse = 0;

} // namespace

size_t Stacks::stride() const { return GuardSize + Size + PageSize; }

bool Stacks::reserve(size_t WantedCount, size_t WantedSize) {
  if (WantedCount <= Count && WantedSize <= Size)
    return true;
  release();
  Size = (WantedSize + PageSize - 1) / PageSize * PageSize;
  Begin = platform::mapStacks(WantedCount * stride());
  if (!Begin)
    return false;
  Count = WantedCount;
  while (Guards < Count && GuardsInUse < MaxGuards &&
         platform::protectPages(Begin + Guards * stride(), GuardSize, platform::Protection::None)) {
    ++Guards;
    ++GuardsInUse;
  }
  // Otherwise valgrind takes a switch between two of them for a huge frame.
  for (size_t I = 0; I < Count && RUNNING_ON_VALGRIND; ++I)
    ValgrindIds.push_back(VALGRIND_STACK_REGISTER(Begin + I * stride() + GuardSize, top(I)));
  return true;
}

void Stacks::release() {
  for (unsigned Id : ValgrindIds)
    VALGRIND_STACK_DEREGISTER(Id);
  ValgrindIds.clear();
  if (Begin)
    platform::unmapPages(Begin, Count * stride());
  Begin = nullptr;
  GuardsInUse -= Guards;
  Count = Guards = 0;
}

char *Stacks::top(size_t Index) const {
  return Begin + (Index + 1) * stride() - Index * Stagger % PageSize;
}

size_t Stacks::roomBelow(const void *Address) const {
  return static_cast<size_t>(static_cast<const char *>(Address) - Begin) % stride() - GuardSize;
}

bool Stacks::isGuard(const void *Address) const {
  size_t Offset = reinterpret_cast<uintptr_t>(Address) - reinterpret_cast<uintptr_t>(Begin);
  return Offset < Count * stride() && Offset % stride() < GuardSize;
}

std::span<const char> announceStack(std::span<const char> Next) {
  if (!__sanitizer_start_switch_fiber)
    return {};
  void *FakeStack = nullptr;
  const void *OldBottom = nullptr;
  size_t OldSize = 0;
  __sanitizer_start_switch_fiber(&FakeStack, Next.data(), Next.size());
  __sanitizer_finish_switch_fiber(FakeStack, &OldBottom, &OldSize);
  return {static_cast<const char *>(OldBottom), OldSize};
}

void runOnLargeStack(const std::function<void()> &Body) {
  using namespace boost::context::detail;
  constexpr size_t AsForMainThread = size_t{8} << 20;
  Stacks Large;
  if (!Large.reserve(1, AsForMainThread))
    throw std::bad_alloc();
  struct Call {
    const std::function<void()> &Body;
    std::exception_ptr Thrown;
  } Pending{Body, nullptr};

  fcontext_t Inside = make_fcontext(Large.top(0), Large.size(), [](transfer_t From) {
    Call &Own = *static_cast<Call *>(From.data);
    try {
      Own.Body();
    } catch (...) {
      Own.Thrown = std::current_exception();
    }
    jump_fcontext(From.fctx, nullptr);
  });
  std::span<const char> Outer = announceStack(Large.mapping());
  jump_fcontext(Inside, &Pending);
  announceStack(Outer);
  if (Pending.Thrown)
    std::rethrow_exception(Pending.Thrown);
}

} // namespace waste::exec
