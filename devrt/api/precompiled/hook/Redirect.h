// Makes a function of a loaded object jump to its namesake in one of our libraries.
#pragma once

#include <string_view>

namespace waste::hook {

/// The code must be writable. The library, whose path must last, is opened at the first call: not
/// here, where the loader is busy, and not at all if the program makes no use of CUDA.
void redirect(char *Function, std::string_view Name, const char *Library);

/// Loads a library in the program's namespace, and not in this module's own. A failure is fatal.
void *openInProgram(const char *Path);

} // namespace waste::hook
