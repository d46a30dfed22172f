// Makes a function of a loaded object jump to its namesake in one of our libraries.
#pragma once

#include <string_view>

namespace waste::hook {

/// The code must be writable. The library, whose path must last, is opened at the first call: not
/// here, where the loader is busy, and not at all if the program makes no use of CUDA.
void redirect(char *Function, std::string_view Name, const char *Library);

} // namespace waste::hook
