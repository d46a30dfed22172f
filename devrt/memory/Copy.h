// Copies and fills boxes of real memory. Large ones are shared among the workers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace waste::memory {

/// Depth slices of Height rows of Width bytes.
struct Extent {
  size_t Width, Height = 1, Depth = 1;

  size_t bytes() const { return Width * Height * Depth; }
  bool isEmpty() const { return Width == 0 || Height == 0 || Depth == 0; }
};

/// The bytes from one row to the next, and from one slice to the next.
struct Pitches {
  size_t Row = 0, Slice = 0;
};

struct Box {
  char *Memory;
  Pitches Pitch;
};

/// The bytes from a box's first to its last, or UINT64_MAX if that overflows. Size is not empty.
uint64_t spanOf(Pitches Pitch, Extent Size);

void copy(Box To, Box From, Extent Size);
void fill(Box To, uint8_t Value, Extent Size);

} // namespace waste::memory
