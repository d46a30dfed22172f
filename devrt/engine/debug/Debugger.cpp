#include "devrt/engine/debug/Debugger.h"

#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Threads.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace waste::debug {

struct DebugState {
  uint64_t Version;
  BlockRecord *Blocks;
};

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): it is named like the other exports.
[[gnu::visibility("default")]] DebugState __wasteDebugState{1, nullptr};

// Its text differs from that of __wasteDebugFinding, so that no tool folds them into one.
[[gnu::noinline, gnu::visibility("default")]] void __wasteDebugBlock() {
  asm volatile("nop; nop" ::: "memory");
}
}

static std::mutex ListLock;

void ShownBlock::show(const char *KernelName, const abi::Block &Block, size_t Threads) {
  if (!runOptions().IsDebugged)
    return;
  hide();
  Places.assign(Threads, {});
  const std::lock_guard Guard(ListLock);
  Record = {__wasteDebugState.Blocks, KernelName, &Block, Threads ? Places.data() : nullptr, 0};
  __wasteDebugState.Blocks = &Record;
}

void ShownBlock::hide() {
  if (!Record.Block)
    return;
  const std::lock_guard Guard(ListLock);
  BlockRecord **Link = &__wasteDebugState.Blocks;
  while (*Link != &Record)
    Link = &(*Link)->Next;
  *Link = std::exchange(Record, {}).Next;
  Current = NoThread;
}

void ShownBlock::announceBlock() {
  std::ranges::fill(Places, ThreadPlace{});
  __wasteDebugBlock();
}

void ShownBlock::noteHostThread(bool IsRunning) {
  Record.HostThread = IsRunning ? platform::threadId() : 0;
}

size_t ShownBlock::noteCaller() {
  // The caller's frame pointer and the return address lie just below the caller's stack.
  const auto *Frame = static_cast<const uint64_t *>(__builtin_frame_address(0));
  Places[Current] = {Frame[1], reinterpret_cast<uint64_t>(Frame + 2), Frame[0]};
  return std::exchange(Current, NoThread);
}

} // namespace waste::debug
