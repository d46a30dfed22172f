// LU factors and solutions, as cuBLAS and cuSOLVER both offer them. With no pivots, no rows change
// places.
#pragma once

#include "devrt/libraries/algebra/Fortran.h"

namespace waste::algebra {

/// Returns the position of the first zero pivot, from 1, or 0.
int factorLu(const Matrix &A, int *Pivots);
/// The same, but a complex pivot is chosen by its modulus, and not as LAPACK does by its parts.
int factorLuByModulus(const Matrix &A, int *Pivots);

/// LAPACK would follow a bad pivot out of the matrix, so each is kept within it.
std::vector<int> pivotsOrIdentity(const int *Pivots, int Order);

void solveLu(char Trans, const Matrix &Factors, const int *Pivots, const Matrix &Sides);

} // namespace waste::algebra
