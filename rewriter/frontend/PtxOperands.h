// What the constraints of inline PTX ask of its operands.
#pragma once

#include "rewriter/job/Diagnostics.h"

namespace clang {
class ASTContext;
class GCCAsmStmt;
} // namespace clang

namespace waste {

/// Refuses an operand whose type does not suit its constraint, and pastes those with the constraint
/// "C" into the text. For statements that the device may reach.
void applyPtxConstraints(clang::GCCAsmStmt &Statement, clang::ASTContext &Context,
                         Diagnostics &Diags);

} // namespace waste
