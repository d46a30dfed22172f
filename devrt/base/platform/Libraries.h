// The program's file and the shared libraries that are loaded with it. Each function takes the
// dynamic loader's lock, whose holder may be in a constructor that calls the runtime.
#pragma once

#include <string>

namespace waste::platform {

/// The path of the one whose code or static data holds Address, or null.
const char *fileHolding(const void *Address);

/// From any of them, or null.
void *findSymbol(const char *Name);

/// Loads one for good, and keeps its symbols from the others.
bool loadLibrary(const std::string &Path);
/// Likewise, and finds a function of it. Null if either fails, and then Problem says why.
void *loadFunction(const std::string &Path, const char *Name, std::string &Problem);

/// What the linker noted in a library to tell it from other builds, or nothing. It loads nothing,
/// and takes no lock.
std::string buildIdOf(const std::string &Path);

} // namespace waste::platform
