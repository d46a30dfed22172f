// Where the toolkit is.
#pragma once

#include <filesystem>

namespace waste {

/// The folder above that of the running program. Empty if /proc is missing.
inline std::filesystem::path toolkitFolder() {
  std::error_code Ignored;
  return std::filesystem::read_symlink("/proc/self/exe", Ignored).parent_path().parent_path();
}

} // namespace waste
