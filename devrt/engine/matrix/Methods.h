// The ways to make a product. Multiplier chooses between them.
#pragma once

#include "devrt/engine/matrix/Multiplier.h"

namespace waste::matrix {

using Method = void (*)(const Operands &, Workspace &);

/// For all but doubles. A must be dense.
Method blockedMethod(unsigned CpuLevel);

/// For floats of up to 32 bits. A is dense too; with Metadata, Workspace::Pattern says which of its
/// elements take part.
void multiplyExactly(const Operands &Given, Workspace &Room);

void multiplyQuadPairs(const Operands &Given);

/// Fills in Workspace::DenseA, and sets all bits of its stored elements in Workspace::Pattern.
void spreadSparse(const Operands &Given, Workspace &Room);

} // namespace waste::matrix
