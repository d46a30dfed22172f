#include "devrt/api/runtime/Handles.h"

#include "devrt/base/options/Devices.h"

#include <array>

namespace waste::api {
namespace {

using stream::Stream;

/// A thread has one for each device. Only handles are kept, since a static destructor may use a
/// stream after the thread's own destructors have run, and a reset destroys it.
thread_local std::array<cudaStream_t, MostDevices> ThreadsStreams;

struct ThreadsStreamRemover {
  ~ThreadsStreamRemover() {
    for (const cudaStream_t Each : ThreadsStreams)
      streams().remove(Each);
  }
};

stream::StreamRef findThreadsStream() {
  cudaStream_t &Handle = ThreadsStreams[device::current()];
  stream::StreamRef Own = streams().find(Handle);
  if (!Own) {
    static thread_local const ThreadsStreamRemover Remover;
    static std::atomic<unsigned> Count = 0;
    Own = std::make_shared<Stream>(Stream::Mode::Blocking,
                                   "per-thread stream " + std::to_string(++Count));
    Handle = streams().add(Own);
  }
  return Own;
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
    return stream::legacyStream();
  return Handle == cudaStreamPerThread ? findThreadsStream() : streams().find(Handle);
}

void destroyStreamsOfDevice() {
  const int Device = device::current();
  streams().removeIf([&](const Stream &Each) {
    if (Each.Device == Device)
      stream::abandonCapture(Each);
    return Each.Device == Device;
  });
  events().removeIf([&](const stream::Event &Each) { return Each.Device == Device; });
}

} // namespace waste::api
