// Carries out a plan, or prints it.
#pragma once

#include "driver/Plan.h"

namespace waste {

/// Prints a line for each step to stderr.
void printPlan(const Plan &Steps);

/// Makes all of the plan's outputs, or none. Either way no temporary file is left.
llvm::Error runPlan(const Plan &Steps, Workspace &Files, bool Verbose);

} // namespace waste
