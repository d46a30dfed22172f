// Parses rewritten text as plain C++ and generates unoptimized IR for all of it.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Invocation.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace waste {

/// After an error, which goes to Diags, the unit has no code.
Unit parse(llvm::StringRef Text, const Invocation &Settings, const CompileJob &Job,
           llvm::LLVMContext &Context, Diagnostics &Diags);

} // namespace waste
