// The calls that are under way on the calling thread's stack.
#pragma once

#include <cstdint>
#include <optional>

namespace waste::platform {

/// One call of a function. A later call at the same depth cannot be told from it.
struct Frame {
  uintptr_t Stack; ///< Tells the stacks of threads and fibers apart.
  uintptr_t Function, Top;
};

/// Nothing if Address is in none of the calling thread's frames.
std::optional<Frame> frameHolding(uintptr_t Address);

/// False if the call is on another stack.
bool hasReturned(const Frame &Call);

/// Lets exceptions pass through the calling library. glibc 2.35 and later forget its tables if a
/// program opens a filter of it.
void showOwnFramesToUnwinder();

} // namespace waste::platform
