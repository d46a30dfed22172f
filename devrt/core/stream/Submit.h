// How the rest of the runtime gives work to streams and waits for it. These obey stream capture.
#pragma once

#include "devrt/core/stream/Stream.h"

#include <functional>

namespace waste::stream {

/// Queues Work, or adds it to the graph that Target is being captured into.
cudaError_t submit(const StreamRef &Target, OperationRef Work);
/// Cannot be captured.
cudaError_t submitAndWait(const StreamRef &Target, OperationRef Work);
/// Work of the runtime's own, such as a library's routine. A graph may run it many times.
cudaError_t submitTask(const StreamRef &Target, std::string Name, std::function<void()> Task);

/// Whether work given to Target is kept for a graph, and does not run now.
bool isRecording(const Stream &Target);

cudaError_t synchronize(const StreamRef &Target);
cudaError_t query(const StreamRef &Target);
cudaError_t synchronizeContext(device::Context &Own);

} // namespace waste::stream
