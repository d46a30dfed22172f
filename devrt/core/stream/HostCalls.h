// Lets the program's system calls and signal handlers work while pages are guarded.
#pragma once

namespace waste::stream {

/// Covers the calling thread, and the libraries that are loaded by now. Hold no lock. It does
/// nothing unless pages may be guarded.
void interceptHostCalls();

} // namespace waste::stream
