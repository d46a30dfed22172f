// Finds the device code in the object files and archives that `nvcc -dc` and `nvcc -lib` write.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace waste::binary {

/// Nothing if Bytes is neither, or is damaged, or has code in it but no relocatable device code.
std::optional<std::vector<std::string>> fatBinariesOfObjects(std::string_view Bytes);

} // namespace waste::binary
