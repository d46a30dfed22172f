// Sets of a warp's lanes, a bit for each.
#pragma once

#include <bit>
#include <cstdint>

namespace waste::exec {

template <class Visitor> void forEachLane(uint32_t Lanes, Visitor Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Lanes)));
}

} // namespace waste::exec
