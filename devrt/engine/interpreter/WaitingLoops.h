// The loops of a PTX function that may wait for another thread: those that synchronize, or read one
// place again and again. Compiled code goes by the same rule (rewriter/lower/Waits.cpp), and can
// prove more of them not to wait.
#pragma once

#include "devrt/engine/interpreter/Flow.h"

#include <map>

namespace waste::interpreter {

/// Whether the thread may, through this step, come to see what another has written.
bool synchronizes(const ptx::Step &Each);

/// For the label that heads each loop, the registers that decide the loop's further course.
using WaitingLoops = std::map<size_t, std::vector<ptx::Register>>;

WaitingLoops findWaitingLoops(const ptx::Function &Source, const Flow &Facts,
                              bool CallsSynchronize);

} // namespace waste::interpreter
