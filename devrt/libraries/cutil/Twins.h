// Most helpers exist twice, as cutNAME and shrNAME, with results that differ only in their type.
#pragma once

#include "headers/cutil.h"
#include "headers/shrUtils.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>

/// Defines both functions from one expression of type bool.
#define WASTE_TWINS(Name, Parameters, ...)                                                         \
  CUTBoolean cut##Name Parameters { return (__VA_ARGS__) ? CUTTrue : CUTFalse; }                   \
  shrBOOL shr##Name Parameters { return (__VA_ARGS__) ? shrTRUE : shrFALSE; }

namespace waste::cutil {

/// Prints the problem, and returns false.
inline bool complain(const std::string &Problem) {
  fprintf(stderr, "cutil: %s\n", Problem.c_str());
  return false;
}

/// Copies Values to the program's memory, or if it gave none, to memory that it must free.
template <class Element> bool handOver(Element *&Target, std::span<const Element> Values) {
  if (!Target)
    Target = static_cast<Element *>(std::malloc(Values.size_bytes() + 1));
  if (Target)
    std::ranges::copy(Values, Target);
  return Target != nullptr;
}

} // namespace waste::cutil
