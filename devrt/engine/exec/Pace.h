// What running work tells the scheduler about itself.
#pragma once

#include <cstdint>

namespace waste::exec {

enum class Pace : uint8_t {
  Working,
  Waiting, ///< It seems to need something else to run.
  Stuck,   ///< It cannot go on until something else writes memory.
};

} // namespace waste::exec
