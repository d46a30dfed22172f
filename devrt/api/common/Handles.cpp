#include "devrt/api/common/Handles.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/engine/exec/PerThread.h"

#include <map>

namespace waste::api {
namespace {

using stream::Stream;

/// A thread has one in each context. Only handles are kept, since they end with their context.
struct ThreadsStreams {
  ~ThreadsStreams() {
    for (const auto &[Context, Handle] : ByContext)
      streams().remove(Handle);
  }
  std::map<uint64_t, cudaStream_t> ByContext;
};

stream::StreamRef findThreadsStream() {
  device::Context &In = device::context();
  auto &Handles = exec::perThread<ThreadsStreams>().ByContext;
  if (stream::StreamRef Own = streams().find(Handles[In.id()]))
    return Own;
  std::erase_if(Handles, [](const auto &Entry) { return !streams().find(Entry.second); });
  static std::atomic<unsigned> Count = 0;
  auto New = std::make_shared<Stream>(Stream::Mode::Blocking,
                                      "per-thread stream " + std::to_string(++Count),
                                      Stream::LeastPriority, In.ref());
  Handles[In.id()] = streams().add(New);
  return New;
}

} // namespace

HandleTable<cudaStream_t, Stream> &streams() {
  static auto &Table = *new HandleTable<cudaStream_t, Stream>(0x5100'0000'0000'0000);
  return Table;
}

HandleTable<cudaEvent_t, stream::Event> &events() {
  static auto &Table = *new HandleTable<cudaEvent_t, stream::Event>(0x5200'0000'0000'0000);
  return Table;
}

HandleTable<cudaMemPool_t, stream::Pool> &pools() {
  static auto &Table = *new HandleTable<cudaMemPool_t, stream::Pool>(0x5700'0000'0000'0000);
  return Table;
}

stream::StreamRef findStream(cudaStream_t Handle) {
  if (!Handle && usesThreadsStream())
    return findThreadsStream();
  if (!Handle || Handle == cudaStreamLegacy)
    return stream::legacyStream(device::context());
  return Handle == cudaStreamPerThread ? findThreadsStream() : streams().find(Handle);
}

cudaError_t checkContextFor(cudaStream_t Handle) {
  const bool IsDefault = !Handle || Handle == cudaStreamLegacy || Handle == cudaStreamPerThread;
  return IsDefault ? checkContext() : cudaSuccess;
}

} // namespace waste::api
