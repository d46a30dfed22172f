// Texture and surface accesses for code that has no C++ to inline them from, such as PTX.
#pragma once

#include "headers/waste/texture/boundary.h"
#include "headers/waste/texture/sampler.h"

#include <cstdint>
#include <optional>

namespace waste::texture {

namespace tex = __waste::tex;

struct Fetch {
  enum class Form : uint8_t { Element, Plain, AtLevel, Sloped, Gather };

  Form How = Form::Plain;
  tex::Geometry Shape = tex::Plane;
  tex::Point At{};
  int Index = 0; ///< The element, the layer, or the channel to gather.
  float Level = 0;
  tex::Point Across{}, Down{};
};

/// Nothing if the object, or a texel that the fetch needs, is not in live memory.
std::optional<tex::Texel> fetch(uint64_t Object, const Fetch &Request);

/// The sizes of a texture's finest level, and what tex::locate needs of a surface. Null if the
/// object is not live.
const tex::Texture *findTexture(uint64_t Object);
const tex::Surface *findSurface(uint64_t Object);

} // namespace waste::texture
