// The program's handles for streams, events and pools.
#pragma once

#include "devrt/api/common/Call.h"
#include "devrt/core/stream/Event.h"
#include "devrt/core/stream/Pool.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace waste::api {

/// A handle is a number that is never used again, so a stale one is refused and cannot crash.
template <class Handle, class Object> class HandleTable {
public:
  explicit HandleTable(uintptr_t FirstNumber) : NextNumber(FirstNumber) {}

  Handle add(std::shared_ptr<Object> New) {
    const std::lock_guard Guard(Lock);
    const auto Key = reinterpret_cast<Handle>(NextNumber += alignof(std::max_align_t));
    Objects.emplace(Key, std::move(New));
    return Key;
  }

  std::shared_ptr<Object> find(Handle Key) const {
    const std::lock_guard Guard(Lock);
    const auto Entry = Objects.find(Key);
    return Entry == Objects.end() ? nullptr : Entry->second;
  }

  /// Null if none matches.
  template <class Predicate> Handle findHandle(Predicate Matches) const {
    const std::lock_guard Guard(Lock);
    for (const auto &[Key, Each] : Objects)
      if (Matches(*Each))
        return Key;
    return nullptr;
  }

  bool remove(Handle Key) {
    const std::lock_guard Guard(Lock);
    return Objects.erase(Key) != 0;
  }

  template <class Predicate> void removeIf(Predicate IsUnwanted) {
    const std::lock_guard Guard(Lock);
    std::erase_if(Objects, [&](const auto &Entry) { return IsUnwanted(*Entry.second); });
  }

private:
  mutable std::mutex Lock;
  std::unordered_map<Handle, std::shared_ptr<Object>> Objects;
  uintptr_t NextNumber;
};

HandleTable<cudaStream_t, stream::Stream> &streams();
HandleTable<cudaEvent_t, stream::Event> &events();
HandleTable<cudaMemPool_t, stream::Pool> &pools();

/// The default streams are those of the current context, and so need one.
cudaError_t checkContextFor(cudaStream_t Handle);

/// Also knows the default streams. Null for a bad handle.
stream::StreamRef findStream(cudaStream_t Handle);

/// Runs Body(const StreamRef &) as the body of a call on the device.
template <class Function> cudaError_t callOnStream(cudaStream_t Handle, Function Body) {
  return callOnDevice([&] {
    if (const cudaError_t Error = checkContextFor(Handle))
      return Error;
    const stream::StreamRef Target = findStream(Handle);
    return Target ? Body(Target) : cudaErrorInvalidResourceHandle;
  });
}

/// Callback is given the stream's status. IsValid says whether the program's other arguments are.
cudaError_t addCallback(cudaStream_t Handle, std::function<void(cudaError_t)> Callback,
                        bool IsValid);

} // namespace waste::api
