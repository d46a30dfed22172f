// Files of a GPU's machine code, of which only the PTX that some of them keep is of use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace waste::binary {

bool isCubin(std::string_view Bytes);

/// Up to the end of its tables, which come last.
size_t sizeOfCubin(const void *Start);

/// A text for each module that was linked into it. Empty if it keeps none.
std::vector<std::string> ptxOfCubin(std::string_view Bytes);

} // namespace waste::binary
