// The checks that watch a kernel run.
#pragma once

#include "devrt/engine/exec/Observer.h"

#include <vector>

namespace waste::check {

/// Those that --check asks for, for one launch.
std::vector<std::unique_ptr<exec::Observer>> observersOf(exec::Grid &Launch);

// Each of these has a file of its own.
std::unique_ptr<exec::Observer> watchRaces(exec::Grid &Launch);
std::unique_ptr<exec::Observer> watchInitialization();
std::unique_ptr<exec::Observer> watchDivergence();
std::unique_ptr<exec::Observer> watchForDeadlock(exec::Grid &Launch);
std::unique_ptr<exec::Observer> watchOtherStreams();

} // namespace waste::check
