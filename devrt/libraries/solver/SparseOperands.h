// Copies of the operands of cuSOLVER's sparse routines, for calls that make the host wait.
#pragma once

#include "devrt/libraries/solver/SparseSystem.h"
#include "devrt/libraries/solver/Status.h"
#include "headers/cusolverSp.h"

namespace waste::solver {

using In = const void *;
using Out = void *;
using Traits = cusparseMatDescr_t;

/// A complex system becomes a real one of twice its order, with a 2 x 2 block for each entry.
inline int partsOf(const Call &C) { return isComplex(C.Element) ? 2 : 1; }

/// Waits for the stream, after which the operands so far can be used.
bool isReady(Call &C);
Outcome failure(const Call &C);

std::optional<std::vector<double>> load(Call &C, const char *Name, In Address, int Count);
/// Without Values, every entry is 1. Without traits, the indices count from 0.
std::optional<SparseSystem> load(Call &C, int M, int N, int Count, Traits Of,
                                 std::optional<In> Values, const int *Offsets, const int *Columns);

Outcome solve(Call &C, const Factors &With, int M, int N, In B, Out X);

} // namespace waste::solver
