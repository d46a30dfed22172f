// Waits for memory that something outside the scheduler's sight will write.
#pragma once

#include "devrt/engine/exec/Pace.h"

#include <functional>

namespace waste::stream {

/// A running operation shows the pace Meanwhile, and gives up if it is called off.
void pollUntil(const std::function<bool()> &HasHappened, exec::Pace Meanwhile);

} // namespace waste::stream
