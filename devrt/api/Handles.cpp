#include "devrt/api/Handles.h"

#include "devrt/stream/Scheduler.h"

namespace waste::api {
namespace {

using stream::Stream;

/// Only a handle is kept, since a static destructor may use the stream after the thread's own
/// destructors have run, and a reset destroys it.
thread_local cudaStream_t ThreadsStream = nullptr;

struct ThreadsStreamRemover {
  ~ThreadsStreamRemover() { streams().remove(ThreadsStream); }
};

stream::StreamRef findThreadsStream() {
  stream::StreamRef Own = streams().find(ThreadsStream);
  if (!Own) {
    static thread_local const ThreadsStreamRemover Remover;
    Own = std::make_shared<Stream>(Stream::Mode::Blocking);
    ThreadsStream = streams().add(Own);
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

stream::StreamRef findStream(cudaStream_t Handle) {
  if (!Handle && usesThreadsStream())
    return findThreadsStream();
  if (!Handle || Handle == cudaStreamLegacy)
    return stream::Scheduler::get().legacyStream();
  return Handle == cudaStreamPerThread ? findThreadsStream() : streams().find(Handle);
}

} // namespace waste::api
