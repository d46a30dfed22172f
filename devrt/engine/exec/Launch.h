// One launch of a kernel, and how it ends.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/report/CallSite.h"
#include "devrt/engine/exec/Pace.h"

#include <atomic>
#include <cstddef>
#include <functional>

namespace waste::memory {
struct Owner;
} // namespace waste::memory

namespace waste::module {
class Family;
} // namespace waste::module

namespace waste::exec {

/// The shape must already have been checked against the device's limits.
struct Launch {
  const abi::Kernel *Kernel;
  abi::Dim3 Grid, Block;
  uint32_t DynamicSharedSize;
  const char *Params;        ///< Laid out by abi::Kernel::Parameters; aligned to 64 bytes.
  const uint64_t *Variables; ///< The address of each of the image's variables.
  size_t StackLimit;         ///< cudaLimitStackSize.
  abi::Dim3 Cluster{};       ///< In blocks, and a divisor of Grid; zeros if none was asked for.
  bool IsCooperative = false;
  uint32_t Multiprocessors = 1;
  uint32_t Number = 0; ///< Counts the process's launches.
  report::CallSite Caller{};
  memory::Owner *Heap = nullptr;      ///< Whose heap malloc uses.
  module::Family *Children = nullptr; ///< Takes what the kernel's threads launch.
  /// While the launch waits, it stores its pace here again and again.
  std::atomic<Pace> *ShownPace = nullptr;
  /// Set if other work has made the device fail. The launch then waits no longer.
  const std::atomic<bool> *IsCalledOff = nullptr;
  /// For the thread that runs the launch. If no other work has run beside it, this calls Body while
  /// none can start, and returns true.
  bool (*IfAlone)(const std::function<void()> &Body) = nullptr;
};

/// What a GPU would say of the launch. Findings have been reported already.
enum class Outcome : uint8_t {
  Success,
  IllegalAddress,
  MisalignedAddress,
  InvalidProgramCounter,
  IllegalInstruction,
  Assert,
  Trap,
  TensorMemoryLeak,
  OutOfResources, ///< Not sticky.
  NoCode,         ///< Not sticky.
};

/// Writes what kernels have printed to stdout. A GPU does so when the host synchronizes.
void flushPrintf();

/// For the SIGSEGV handler, which must be installed with SA_ONSTACK | SA_NODEFER. If the calling
/// thread is inside a kernel that overflowed its stack, ends the launch and does not return.
void recoverFromStackOverflow(const void *FaultAddress);

} // namespace waste::exec
