// Parses rewritten text as plain C++ and generates unoptimized IR for all of it.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Invocation.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace waste {

/// After an error, which goes to Diags, the unit has no code. As in nvcc, a text that is only the
/// device's may have errors in the body of a template that is never instantiated.
Unit parse(llvm::StringRef Text, TextFor Sides, const Invocation &Settings, const CompileJob &Job,
           llvm::LLVMContext &Context, Diagnostics &Diags);

} // namespace waste
