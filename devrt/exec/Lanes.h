// Sets of a warp's lanes, a bit for each.
#pragma once

#include <bit>
#include <cstdint>

/// Goes before a function that loops over lanes, to compile it for each kind of vector unit.
#define WASTE_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]

namespace waste::exec {

template <class Visitor> void forEachLane(uint32_t Lanes, Visitor Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Lanes)));
}

} // namespace waste::exec
