#pragma once

#include <array>
#include <string>

using Histogram = std::array<unsigned, 256>;

// Counts each byte of the text on the device. Throws if CUDA fails.
Histogram countBytes(const std::string &text);
