// What the runtime needs of files beyond std::filesystem.
#pragma once

#include <cstdio>
#include <functional>
#include <string>

namespace waste::platform {

/// If not, errno says why.
bool mayWrite(const std::string &Path);

/// As in a shell, but a wildcard also matches '/'.
bool matchesGlob(const std::string &Glob, const std::string &Text);

/// A new one that only the user can enter, whose name starts with Prefix. Throws std::system_error.
std::string makeTemporaryFolder(const std::string &Prefix);

/// Replaces the contents, which are empty for a new file, while other processes that would do the
/// same wait. If it fails, errno says why.
bool updateFile(const std::string &Path, const std::function<void(std::string &Contents)> &Change);

/// Takes the stream's lock for good, unless another thread has it.
bool seizeStream(std::FILE *Stream);

} // namespace waste::platform
