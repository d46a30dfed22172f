// Follows device code to all that it uses, and deals with each use of something of the host's.
#pragma once

#include "rewriter/frontend/Unit.h"
#include "rewriter/job/Diagnostics.h"
#include "rewriter/job/Job.h"

#include "llvm/ADT/SetVector.h"

namespace waste {

using SymbolSet = llvm::SetVector<llvm::GlobalObject *>;

/// Returns the roots and what they reach. Afterwards none of that refers to the host, except to
/// the functions that -deviceemu allows, which are marked declarations, and none of it unwinds.
SymbolSet reachFrom(llvm::ArrayRef<llvm::GlobalObject *> Roots, const Declarations &Declared,
                    const CompileJob &Job, Diagnostics &Diags);

} // namespace waste
