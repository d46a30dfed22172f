// NVRTC's options, in terms of wastecc's.
#pragma once

#include <string>
#include <vector>

namespace waste::nvrtc {

/// Whether its value may come as an option of its own, and has not come in this one.
bool needsNextOption(std::string_view Option);
/// Adds what Option stands for. False if NVRTC has no such option.
bool translateOption(std::string_view Option, std::vector<std::string> &Arguments);

} // namespace waste::nvrtc
