// Comparisons of a result with a reference.
#include "devrt/libraries/cutil/Twins.h"

#include <cmath>

namespace {

/// Misses is the fraction of the elements that may differ by more than the tolerance.
template <class Element>
bool areClose(const Element *Wanted, const Element *Got, unsigned Count, float Tolerance = 0,
              float Misses = 0) {
  unsigned Missed = 0;
  for (unsigned I = 0; I < Count; ++I)
    Missed += Wanted[I] != Got[I] && !(std::abs(double(Wanted[I]) - Got[I]) <= Tolerance);
  return Missed == 0 || Missed < double{Misses} * Count;
}

bool areCloseInNorm(const float *Wanted, const float *Got, unsigned Count, float Tolerance) {
  double Error = 0, Size = 0;
  for (unsigned I = 0; I < Count; ++I) {
    Error += std::pow(Wanted[I] - Got[I], 2);
    Size += std::pow(Wanted[I], 2);
  }
  return Size >= 1e-7 && std::sqrt(Error / Size) < Tolerance;
}

} // namespace

#define WASTE_ARRAYS(Element) const Element *Wanted, const Element *Got, unsigned Count
#define WASTE_EXACT(Suffix, Element)                                                               \
  WASTE_TWINS(Compare##Suffix, (WASTE_ARRAYS(Element)), areClose(Wanted, Got, Count))
#define WASTE_TOLERANT(Suffix, Element, Test)                                                      \
  WASTE_TWINS(Compare##Suffix, (WASTE_ARRAYS(Element), float Tolerance),                           \
              Test(Wanted, Got, Count, Tolerance))
#define WASTE_MOSTLY(Suffix, Element)                                                              \
  WASTE_TWINS(Compare##Suffix, (WASTE_ARRAYS(Element), float Tolerance, float Misses),             \
              areClose(Wanted, Got, Count, Tolerance, Misses))

WASTE_EXACT(f, float)
WASTE_EXACT(i, int)
WASTE_EXACT(ub, unsigned char)
WASTE_TOLERANT(fe, float, areClose)
WASTE_TOLERANT(ube, unsigned char, areClose)
WASTE_TOLERANT(L2fe, float, areCloseInNorm)
WASTE_MOSTLY(fet, float)
WASTE_MOSTLY(uit, unsigned)
WASTE_MOSTLY(ubt, unsigned char)
