// The direction vectors and scrambling constants of Sobol sequences.
#pragma once

#include <array>
#include <vector>

namespace waste::libraries::rand {

constexpr unsigned MostDimensions = 20000;

/// The 32-bit vectors and constants are the high halves of these.
using Directions = std::array<unsigned long long, 64>;

/// For the first Count dimensions.
std::vector<Directions> makeDirections(unsigned Count, bool IsScrambled);
unsigned long long scramblingConstant(unsigned Dimension);

} // namespace waste::libraries::rand
