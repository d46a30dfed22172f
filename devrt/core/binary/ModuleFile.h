// Loads the files that devrt/base/abi/ModuleFileFormat.h describes.
#pragma once

#include "devrt/base/abi/JitABI.h"

#include <span>
#include <string>

namespace waste::modulefile {

/// Reads no further than the first byte that differs from what a module file starts with.
bool recognizes(const void *Data);

/// The file that starts at Data, up to its end mark. If it lacks one, up to the first NUL.
std::string_view extent(const char *Data);

/// One file that stands for all of Files, linked. What is wrong with them shows when it is loaded.
std::string join(std::span<const char *const> Files);

/// Links and lowers the files. The image has no host shadows.
abi::JitResult<abi::Image> load(std::span<const char *const> Files);

} // namespace waste::modulefile
