// Makes the bits of a computed NaN the same in every engine.
#pragma once

#include "devrt/ptx/Program.h"

namespace waste::ptx {

void settleNaNs(Function &Built);

} // namespace waste::ptx
