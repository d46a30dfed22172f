// Calls that share memory with other processes.
#include "devrt/api/common/Handles.h"

#include "devrt/base/options/Devices.h"
#include "devrt/base/platform/Process.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Interprocess.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Contents.h"

#include <bit>
#include <cstring>

using namespace waste;
using namespace waste::api;

namespace {

/// The last digit is the version.
constexpr char MemorySignature[] = "wastecc memory 1";

struct MemoryHandle {
  char Signature[sizeof MemorySignature];
  memory::ExportedMemory Source;
};
static_assert(sizeof(MemoryHandle) <= CUDA_IPC_HANDLE_SIZE);

cudaError_t share(const memory::Allocation &Known, cudaIpcMemHandle_t &Handle) {
  // The pages may hold other allocations too, of any device.
  for (int Device = 0; Device < device::count(); ++Device)
    if (const cudaError_t Error = stream::Scheduler::get().waitForAll(Device))
      return Error;
  const std::optional<memory::ExportedMemory> Source = memory::exportMemory(Known.Range);
  if (!Source)
    return cudaErrorMapBufferObjectFailed;
  // The checks cannot see what other processes write.
  check::noteWrite(Known.Range.Begin, Known.Range.Size);
  Handle = {};
  std::memcpy(Handle.reserved, MemorySignature, sizeof MemorySignature);
  std::memcpy(Handle.reserved + offsetof(MemoryHandle, Source), &*Source, sizeof *Source);
  return cudaSuccess;
}

} // namespace

cudaError_t api::ipcGetMemHandle(cudaIpcMemHandle_t *Handle, void *Pointer) {
  return callOnDevice([&] {
    const std::optional<memory::Allocation> Known =
        memory::findAllocation(memory::addressOf(Pointer));
    return Handle && Known && Known->From == memory::Origin::Device ? share(*Known, *Handle)
                                                                    : cudaErrorInvalidValue;
  });
}

cudaError_t api::ipcOpenMemHandle(void **Pointer, cudaIpcMemHandle_t Handle, unsigned Flags) {
  return callOnDevice([&] {
    MemoryHandle Contents{};
    std::memcpy(&Contents, &Handle, sizeof Contents);
    if (!Pointer || !hasOnly(Flags, cudaIpcMemLazyEnablePeerAccess) ||
        std::memcmp(Contents.Signature, MemorySignature, sizeof MemorySignature) != 0)
      return cudaErrorInvalidValue;
    if (Contents.Source.Process == platform::processId())
      return cudaErrorDeviceUninitialized;
    *Pointer = memory::pointerTo(memory::importMemory(Contents.Source, device::context()));
    check::noteWrite(memory::addressOf(*Pointer), Contents.Source.Size);
    return *Pointer ? cudaSuccess : cudaErrorMapBufferObjectFailed;
  });
}

cudaError_t api::ipcCloseMemHandle(void *Pointer) {
  return callOnDevice([&] {
    const cudaError_t Error = stream::synchronizeContext(device::context());
    return Error != cudaSuccess ? Error : require(memory::closeImport(memory::addressOf(Pointer)));
  });
}

cudaError_t api::memPoolExportPointer(cudaMemPoolPtrExportData *Data, void *Pointer) {
  return callOnDevice([&] {
    const std::shared_ptr<stream::Pool> Owner = stream::poolOf(Pointer);
    const std::optional<memory::Allocation> Known =
        memory::findAllocation(memory::addressOf(Pointer));
    if (!Data || !Owner || !Owner->isShareable() || Known->From != memory::Origin::Pool)
      return cudaErrorInvalidValue;
    return share(*Known, *reinterpret_cast<cudaIpcMemHandle_t *>(Data));
  });
}

cudaError_t api::memPoolImportPointer(void **Pointer, cudaMemPool_t Handle,
                                      cudaMemPoolPtrExportData *Data) {
  const std::shared_ptr<stream::Pool> Owner = pools().find(Handle);
  if (!Data || !Owner || Owner->How != stream::Pool::Kind::Imported)
    return cudaErrorInvalidValue;
  return ipcOpenMemHandle(Pointer, std::bit_cast<cudaIpcMemHandle_t>(*Data), 0);
}
