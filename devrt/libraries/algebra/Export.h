// Makes a library's many typed entry points from a few templates.
#pragma once

#include "devrt/libraries/algebra/Call.h"

#include <algorithm>
#include <limits>

namespace waste::algebra {

/// A function's name, as the argument of a template.
template <size_t Size> struct Name {
  constexpr Name(const char (&Literal)[Size]) { std::copy_n(Literal, Size, Text); }
  char Text[Size]{};
};

/// Routines take sizes as int, as BLAS does. Strides are `long long`, and stay so.
template <class Value> Value narrowed(Call & /*C*/, Value Given) { return Given; }

inline int narrowed(Call &C, int64_t Size) {
  if (Size != static_cast<int>(Size))
    C.unsupported("a size of 2^31 or more");
  return static_cast<int>(Size);
}

} // namespace waste::algebra

/// Defines Symbol as the instance of a function template that has the declared type. The dynamic
/// linker binds callers straight to it, which spares us spelling out each list of parameters again.
#define WASTE_EXPORT_INSTANCE(Symbol, ...)                                                         \
  extern "C" {                                                                                     \
  auto __resolve_##Symbol() -> decltype(&Symbol) { return __VA_ARGS__; }                           \
  decltype(Symbol) Symbol __attribute__((ifunc("__resolve_" #Symbol)));                            \
  }
