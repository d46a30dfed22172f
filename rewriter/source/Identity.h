// Gives each file the predefined macros under which it works.
#pragma once

#include "rewriter/job/Job.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace waste {

/// Call it before the main file is entered. HidClang is set if a file that names one of Clang's
/// macros is read without them.
void adaptMacrosToFiles(clang::Preprocessor &PP, const CompileJob &Job, bool &HidClang);

} // namespace waste
