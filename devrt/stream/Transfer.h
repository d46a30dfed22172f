// Copies and fills as steps of a stream: their checks, and when the host waits for them.
#pragma once

#include "devrt/memory/Copy.h"
#include "devrt/stream/Stream.h"

namespace waste::stream {

/// One side of a transfer, as the program gave it.
struct Operand {
  uint64_t Address;
  memory::Pitches Pitch{};
};

/// Which form of the call the program made. Each has cases that behave like the other, as on a GPU.
enum class Form : uint8_t { Synchronous, Asynchronous };

cudaError_t copy(const StreamRef &Target, Form Call, Operand To, Operand From, memory::Extent Size,
                 cudaMemcpyKind Direction);
cudaError_t fill(const StreamRef &Target, Form Call, Operand To, uint8_t Value,
                 memory::Extent Size);

} // namespace waste::stream
