// Compiles CUDA source files and links their device code. This is all that the driver sees of the
// rewriter.
#pragma once

#include "rewriter/job/Job.h"

#include "llvm/Support/Error.h"

namespace waste {

/// Prints diagnostics about the user's code to stderr, and returns false if any was an error.
/// Other failures, such as an unwritable output, come back as errors for the driver to print.
llvm::Expected<bool> compileCuda(const CompileJob &Job);

/// Writes the object that relocatable objects need beside them in their program or shared library.
/// It is written even if no input has device code. Results are as for compileCuda.
llvm::Expected<bool> linkDevice(const DeviceLinkJob &Job);

} // namespace waste
