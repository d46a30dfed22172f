// GPUs before sm_13 have no double precision, and their compiler computed such values as floats.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Diagnostics.h"

namespace waste {

constexpr unsigned FirstArchitectureWithDoubles = 13;

/// Rounds to float what goes into and comes out of each of the function's operations on doubles,
/// and warns at the first. A double keeps its layout in memory.
void demoteDoubles(llvm::Function &Subject, const Declarations &Declared, Diagnostics &Diags);

} // namespace waste
