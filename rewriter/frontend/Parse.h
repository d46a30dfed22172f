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

/// For a text that is not also the host's. As in nvcc, a template that is never instantiated may
/// then have errors in its body.
Unit parseDeviceSide(llvm::StringRef Text, const Invocation &Settings, const CompileJob &Job,
                     llvm::LLVMContext &Context, Diagnostics &Diags);

} // namespace waste
