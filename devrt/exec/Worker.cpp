#include "devrt/exec/Worker.h"

#include "devrt/exec/WarpLayout.h"

#include <csignal>
#include <cstring>
#include <pthread.h>
#include <thread>

using namespace boost::context::detail;

namespace waste::exec {
namespace {

/// Enough for the runtime's services, the C library, and what the compiler spills.
constexpr size_t ScalarStackBase = size_t{128} << 10, VectorStackBase = size_t{1} << 20;
/// Frames are larger here than on a GPU.
constexpr size_t StackLimitFactor = 16;
constexpr size_t SignalStackSize = size_t{256} << 10;

} // namespace

char *Worker::Buffer::reserve(size_t Wanted) {
  constexpr size_t Alignment = 4096;
  if (Wanted > Size) {
    size_t Rounded = (Wanted + Alignment - 1) / Alignment * Alignment;
    Memory.reset(static_cast<char *>(std::aligned_alloc(Alignment, Rounded)));
    Size = Memory ? Rounded : 0;
    if (Memory)
      std::memset(Memory.get(), 0, Size);
  }
  return Memory.get();
}

// Not a thread_local object: the main thread's would be gone before static destructors launch.
Worker &Worker::ofThisThread() {
  static const pthread_key_t Key = [] {
    pthread_key_t Made = 0;
    pthread_key_create(&Made, [](void *Self) { delete static_cast<Worker *>(Self); });
    return Made;
  }();
  auto *Self = static_cast<Worker *>(pthread_getspecific(Key));
  if (!Self)
    pthread_setspecific(Key, Self = new Worker);
  return *Self;
}

// A stack overflow can only be explained from another stack.
Worker::Worker() {
  stack_t Existing{};
  sigaltstack(nullptr, &Existing);
  if (!(Existing.ss_flags & SS_DISABLE))
    return;
  stack_t Ours{SignalStack.reserve(SignalStackSize), 0, SignalStackSize};
  OwnsSignalStack = Ours.ss_sp && sigaltstack(&Ours, nullptr) == 0;
}

Worker::~Worker() {
  stack_t None{nullptr, SS_DISABLE, 0};
  if (OwnsSignalStack)
    sigaltstack(&None, nullptr);
}

size_t Worker::stacksFor(const abi::Code &Code, abi::Dim3 BlockDim) {
  if (!needsFibers(Code))
    return 1;
  return 1 + (Code.RowWidth ? warpCountOf(BlockDim, Code.RowWidth) : volumeOf(BlockDim));
}

abi::Window &Worker::window(uint32_t Index) const {
  return reinterpret_cast<abi::Window *>(Block + 1)[Index];
}

bool Worker::prepare() {
  const Launch &Work = Current->Work;
  const abi::Code &Code = Current->Code;
  size_t StackSize = (Code.RowWidth ? VectorStackBase : ScalarStackBase) + Code.FrameSize +
                     StackLimitFactor * Work.StackLimit;
  size_t BlockSize = sizeof(abi::Block) + Code.WindowCount * sizeof(abi::Window);
  char *State = BlockMemory.reserve(BlockSize);
  char *Shared =
      SharedMemory.reserve(Code.DynamicSharedOffset + Work.DynamicSharedSize + abi::SharedGap);
  if (!State || !Shared || !FiberStacks.reserve(stacksFor(Code, Work.Block), StackSize))
    return false;

  std::memset(State, 0, BlockSize);
  Block = reinterpret_cast<abi::Block *>(State);
  Block->BlockDim = Work.Block;
  Block->GridDim = Work.Grid;
  Block->DynamicSharedSize = Work.DynamicSharedSize;
  Block->Params = Work.Params;
  Block->Shared = Shared;
  Block->Variables = Work.Variables;
  if (Code.RowWidth)
    Warps.prepare();
  else
    Threads.prepare();
  return true;
}

void Worker::run(Grid &Shared) {
  Current = &Shared;
  if (!prepare()) {
    Shared.fail(Outcome::OutOfResources);
    return;
  }
  Running = this;
  auto Root = [](transfer_t From) {
    Running->Outside = From.fctx;
    Running->runBlocks();
    Running->abandon();
  };
  uint64_t Start = __builtin_ia32_rdtsc();
  jump_fcontext(make_fcontext(FiberStacks.top(0), FiberStacks.size(), Root), nullptr);
  Shared.Ticks.fetch_add(__builtin_ia32_rdtsc() - Start, std::memory_order_relaxed);
  Running = nullptr;
}

void Worker::runBlocks() {
  abi::Dim3 Shape = Block->GridDim;
  while (true) {
    uint64_t First = Current->NextBlock.fetch_add(Current->ChunkSize, std::memory_order_relaxed);
    uint64_t End = std::min(First + Current->ChunkSize, Current->BlockCount);
    uint64_t Row = First / Shape.X;
    Block->BlockIdx = {static_cast<uint32_t>(First % Shape.X), static_cast<uint32_t>(Row % Shape.Y),
                       static_cast<uint32_t>(Row / Shape.Y)};
    for (uint64_t I = First; I < End && !Current->hasFailed(); ++I) {
      if (runsScalarCode())
        Threads.runBlock();
      else
        Warps.runBlock();
      advance(Block->BlockIdx, Shape);
    }
    if (End == Current->BlockCount || Current->hasFailed())
      return;
  }
}

void Worker::abandon() {
  jump_fcontext(Outside, nullptr);
  __builtin_unreachable();
}

void Worker::waitForOthers() {
  constexpr unsigned WaitsPerTimeSlice = 4096;
  if (Current->hasFailed())
    abandon();
  // The thread that we wait for may belong to a worker that has no CPU.
  if (++Waits % WaitsPerTimeSlice == 0)
    std::this_thread::yield();
}

} // namespace waste::exec
