// CUDA's rules for declarations and statements. The rules about what may call what are applied to
// the IR, where the calls that C++ makes unasked are visible too.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Diagnostics.h"
#include "rewriter/job/Job.h"

namespace clang {
class ASTConsumer;
} // namespace clang

namespace waste {

/// Reports what breaks the rules, and adjusts what means something else in CUDA than in C++. It
/// must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> makeCudaRules(const CompileJob &Job, TextFor Sides,
                                                  Diagnostics &Diags);

} // namespace waste
