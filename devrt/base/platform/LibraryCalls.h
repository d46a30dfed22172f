// Keeps protected pages from harming a program that does nothing wrong.
//
// A system call fails on such a page, and a fault on one kills a thread that has blocked SIGSEGV or
// goes to a handler that has replaced ours. So we stand between the program and those functions of
// the C library: buffers are swapped for an open view, SIGSEGV is left out of every mask, and the
// program's handlers go behind ours.
#pragma once

namespace waste::platform {

/// Where a system call can reach Buffer. A signal handler may be the caller.
using ViewFinder = void *(*)(const void *Buffer, bool IsWrite);

/// Covers the calling thread, and the libraries that are loaded by now. Every call must give the
/// same finder. Hold no lock.
void interceptLibraryCalls(ViewFinder Finder);

} // namespace waste::platform
