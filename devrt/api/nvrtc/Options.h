// NVRTC's options, in terms of wastecc's.
#pragma once

#include <string>
#include <vector>

namespace waste::nvrtc {

/// Adds what Option stands for. False if NVRTC has no such option.
bool translateOption(std::string_view Option, std::vector<std::string> &Arguments);

} // namespace waste::nvrtc
