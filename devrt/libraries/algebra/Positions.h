// The position of a bad argument, which routines in the manner of LAPACK give in `info`.
#pragma once

#include "headers/cublas_api.h"

#include <algorithm>
#include <initializer_list>

namespace waste::algebra {

/// Positions do not count the handle.
struct ArgumentRule {
  int Position;
  bool Holds;
  const char *Otherwise = nullptr; ///< For a rule that no check of an operand repeats.
};
using ArgumentRules = std::initializer_list<ArgumentRule>;

/// 0 if all hold.
inline int firstBroken(ArgumentRules Rules) {
  const auto *Broken = std::ranges::find(Rules, false, &ArgumentRule::Holds);
  return Broken == Rules.end() ? 0 : Broken->Position;
}

inline bool spans(int Ld, int Rows) { return Ld >= std::max(Rows, 1); }
inline bool isTriangle(cublasFillMode_t Uplo) {
  return Uplo == CUBLAS_FILL_MODE_LOWER || Uplo == CUBLAS_FILL_MODE_UPPER;
}

} // namespace waste::algebra
