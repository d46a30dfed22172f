// Keeps guarded pages from harming a program that does nothing wrong.
//
// A system call fails on such a page, and a fault on one kills a thread that has blocked SIGSEGV or
// goes to a handler that has replaced ours. So we stand between the program and those functions of
// the C library: buffers are swapped for their unguarded view, SIGSEGV is left out of every mask,
// and the program's handlers go behind ours.
#pragma once

namespace waste::stream {

/// Covers the calling thread, and the libraries that are loaded by now. Hold no lock. It does
/// nothing unless pages may be guarded.
void interceptHostCalls();

} // namespace waste::stream
