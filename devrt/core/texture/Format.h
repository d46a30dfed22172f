// The texel formats that arrays and textures can have.
#pragma once

#include "headers/driver_types.h"

#include <cstdint>
#include <optional>

namespace waste::texture {

struct Format {
  enum class Number : uint8_t { Unsigned, Signed, Float };

  unsigned Channels, ChannelSize;
  Number Kind;
  bool IsAlwaysUnit = false; ///< Its integers can only be read as fractions of their range.

  unsigned texelSize() const { return Channels * ChannelSize; }
};

/// Nothing if a GPU refuses the description, or if it is compressed or packed.
std::optional<Format> formatOf(const cudaChannelFormatDesc &Described);
std::optional<Format> formatOf(cudaResourceViewFormat Viewed);

/// Whether the kind is one of those that only a GPU can decode.
bool isCompressedOrPacked(cudaChannelFormatKind Kind);

} // namespace waste::texture
