// Calls for events.
#include "devrt/api/common/Handles.h"

#include <array>
#include <cstring>

using namespace waste;
using namespace waste::api;
using stream::Event;
using stream::StreamRef;

namespace {

struct InterprocessHandle {
  /// The last digit is the version.
  static constexpr std::array<char, 16> Current{"wastecc event 2"};
  std::array<char, 16> Signature = Current;
  stream::SharedRecords::Address Records;
};
static_assert(sizeof(InterprocessHandle) <= CUDA_IPC_HANDLE_SIZE);

} // namespace

template <class Function> static cudaError_t withEvent(cudaEvent_t Handle, Function Body) {
  const std::shared_ptr<Event> Found = events().find(Handle);
  return Found ? Body(*Found) : cudaErrorInvalidResourceHandle;
}

static cudaError_t addEvent(cudaEvent_t *Handle, unsigned Flags,
                            std::optional<stream::SharedRecords> Shared) {
  const auto New = std::make_shared<Event>(device::context(), Flags, std::move(Shared));
  New->Handle = events().add(New);
  return give(Handle, New->Handle);
}

cudaError_t api::eventCreate(cudaEvent_t *Handle) {
  return eventCreateWithFlags(Handle, cudaEventDefault);
}

cudaError_t api::eventCreateWithFlags(cudaEvent_t *Handle, unsigned Flags) {
  return callOnDevice([&] {
    const bool IsTimed = (Flags & cudaEventDisableTiming) == 0;
    const unsigned Allowed =
        cudaEventBlockingSync | cudaEventDisableTiming | (IsTimed ? 0 : cudaEventInterprocess);
    if (!Handle || !hasOnly(Flags, Allowed))
      return cudaErrorInvalidValue;
    if ((Flags & cudaEventInterprocess) == 0)
      return addEvent(Handle, Flags, {});
    std::optional<stream::SharedRecords> Shared = stream::SharedRecords::create();
    return Shared ? addEvent(Handle, Flags, std::move(Shared)) : cudaErrorOperatingSystem;
  });
}

cudaError_t api::eventDestroy(cudaEvent_t Handle) {
  return callOnDevice(
      [&] { return events().remove(Handle) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t api::eventRecord(cudaEvent_t Handle, cudaStream_t Stream) {
  return eventRecordWithFlags(Handle, Stream, cudaEventRecordDefault);
}

cudaError_t api::eventRecordWithFlags(cudaEvent_t Handle, cudaStream_t Stream, unsigned Flags) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    return withEvent(Handle, [&](Event &Marker) {
      if (!hasOnly(Flags, cudaEventRecordExternal))
        return cudaErrorInvalidValue;
      return Marker.record(Target, Flags == cudaEventRecordExternal);
    });
  });
}

cudaError_t api::streamWaitEvent(cudaStream_t Stream, cudaEvent_t Handle, unsigned Flags) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    return withEvent(Handle, [&](Event &Marker) {
      if (!hasOnly(Flags, cudaEventWaitExternal))
        return cudaErrorInvalidValue;
      return Marker.holdBack(Target, Flags == cudaEventWaitExternal);
    });
  });
}

cudaError_t api::eventQuery(cudaEvent_t Handle) {
  return callOnDevice(
      [&] { return withEvent(Handle, [](const Event &Marker) { return Marker.query(); }); });
}

cudaError_t api::eventSynchronize(cudaEvent_t Handle) {
  return callOnDevice(
      [&] { return withEvent(Handle, [](const Event &Marker) { return Marker.wait(); }); });
}

cudaError_t api::eventElapsedTime(float *Milliseconds, cudaEvent_t Start, cudaEvent_t End) {
  return callOnDevice([&] {
    if (!Milliseconds)
      return cudaErrorInvalidValue;
    const std::shared_ptr<Event> First = events().find(Start);
    const std::shared_ptr<Event> Last = events().find(End);
    return First && Last ? Last->millisecondsSince(*First, *Milliseconds)
                         : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t api::ipcGetEventHandle(cudaIpcEventHandle_t *Exported, cudaEvent_t Handle) {
  return callOnDevice([&] {
    return withEvent(Handle, [&](const Event &Marker) {
      if (!Marker.Shared)
        return cudaErrorInvalidResourceHandle;
      const InterprocessHandle Contents{.Records = Marker.Shared->address()};
      cudaIpcEventHandle_t Made{};
      std::memcpy(Made.reserved, &Contents, sizeof Contents);
      return give(Exported, Made);
    });
  });
}

cudaError_t api::ipcOpenEventHandle(cudaEvent_t *Handle, cudaIpcEventHandle_t Exported) {
  return callOnDevice([&] {
    InterprocessHandle Contents{};
    std::memcpy(static_cast<void *>(&Contents), Exported.reserved, sizeof Contents);
    if (!Handle || Contents.Signature != InterprocessHandle::Current)
      return cudaErrorInvalidValue;
    std::optional<stream::SharedRecords> Shared = stream::SharedRecords::open(Contents.Records);
    return Shared
               ? addEvent(Handle, cudaEventInterprocess | cudaEventDisableTiming, std::move(Shared))
               : cudaErrorMapBufferObjectFailed;
  });
}
