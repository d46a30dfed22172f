// A walk on a plane, whose steps come from a 64-bit generator.
#pragma once

#include "portable.h"
#include "problems.h"

PORTABLE void take_step(uint64_t &state, int &x, int &y) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  unsigned bits = (state ^ state >> 18) >> 27;
  x += int(bits & 255) - 127;
  y += int(bits >> 8 & 255) - 127;
}
