// What the host compiler says about itself, so that Clang can compile CUDA files in its place.
#pragma once

#include "driver/Words.h"
#include "rewriter/job/Job.h"

namespace waste {

/// The folders that it searches for <headers> under these flags, with Builtins in place of those of
/// its own stddef.h and the like. Empty if it does not say.
Words systemFolders(const std::string &HostCompiler, const Words &Flags,
                    const std::string &Builtins);

/// Clang gives no version for gcov, and its llvm-cov reads the default.
CoverageJob coverageFor(const std::string &HostCompiler);

} // namespace waste
