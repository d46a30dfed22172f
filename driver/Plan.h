// The steps that fulfil a request. Planning writes nothing, so --dryrun can print a plan.
#pragma once

#include "driver/Dependencies.h"
#include "driver/Request.h"
#include "driver/Workspace.h"

#include <variant>

namespace waste {

/// Words are a command for another program.
using Step = std::variant<Words, CompileJob, DeviceLinkJob, DependencyJob>;

struct Plan {
  std::vector<Step> Compiles; ///< One for each source, independent of each other.
  std::vector<Step> Finishes; ///< To run afterwards, in order.
  unsigned CompilesAtOnce = 1;
  Words ProgramToRun; ///< For --run.
};

llvm::Expected<Plan> makePlan(const Request &Asked, Workspace &Files);

} // namespace waste
