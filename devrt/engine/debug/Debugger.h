// What the runtime shows to cuda_gdb.py under --gdb. The script reads memory and sets breakpoints,
// and calls nothing, so it needs no debug information of ours and cannot disturb the program. It
// knows the layouts here; a change to one needs a new version in both.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <cstddef>
#include <vector>

namespace waste::debug {

/// A frame from which gdb can unwind a thread that waits. Small values of Pc are other states.
struct ThreadPlace {
  enum : uint8_t { NotStarted, Running, Finished };
  uint64_t Pc = NotStarted, StackPointer = 0, FramePointer = 0;
};

struct BlockRecord {
  BlockRecord *Next;
  const char *KernelName;
  const abi::Block *Block;
  const ThreadPlace *Threads; ///< Null for vector code.
  uint64_t HostThread;        ///< 0 while the block is suspended.
};

/// A block runner's block, as the debugger sees it. Without --gdb, nothing is shown.
class ShownBlock {
public:
  static constexpr size_t NoThread = SIZE_MAX;

  /// Threads is 0 for vector code.
  void show(const char *KernelName, const abi::Block &Block, size_t Threads);
  void hide();

  void startBlock() {
    if (Record.Block)
      announceBlock();
  }
  void setRunning(bool IsRunning) {
    if (Record.Block)
      noteHostThread(IsRunning);
  }

  void runThread(size_t Index) {
    if (Record.Threads && (Current = Index) != NoThread)
      Places[Index].Pc = ThreadPlace::Running;
  }
  void finishThread() {
    if (Record.Threads)
      Places[Current].Pc = ThreadPlace::Finished;
    Current = NoThread;
  }
  /// The caller must not return before the thread goes on. Returns the thread, if one was running.
  [[gnu::always_inline]] size_t pauseThread() {
    return Current == NoThread ? NoThread : noteCaller();
  }

private:
  void announceBlock();
  void noteHostThread(bool IsRunning);
  [[gnu::noinline]] size_t noteCaller();

  BlockRecord Record{};
  std::vector<ThreadPlace> Places;
  size_t Current = NoThread;
};

} // namespace waste::debug
