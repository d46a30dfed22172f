// What the interpreter's work costs beyond that of compiled code, roughly in nanoseconds. It is
// counted and not timed, so that a busy machine decides as an idle one does.
#pragma once

#include "devrt/engine/interpreter/Decoded.h"

namespace waste::interpreter {

constexpr uint64_t WorkOfStartingWarp = 40, WorkOfLaneAccess = 2, WorkOfLaneFetch = 30;

/// Without what depends on its lanes.
uint16_t workOf(const Instruction &Each);

/// A guess for a warp that has never run.
uint64_t guessWork(const Kernel &Code);

} // namespace waste::interpreter
