// Ctrl-C, and a request to end.
#pragma once

namespace waste::platform {

/// Takes SIGINT and SIGTERM, unless the program has. LastWords then runs on a thread of its own for
/// a second at most, and the process still dies of the signal. Only the first call has an effect.
void onInterrupt(void (*LastWords)());

} // namespace waste::platform
