#include "devrt/libraries/rand/PoissonTable.h"

#include "devrt/libraries/LibraryCall.h"
#include "headers/waste/random/distributions.h"

#include <algorithm>
#include <cmath>

namespace waste::libraries::rand {

/// Results further than this from the mean are too rare for a double to tell.
static double reachOf(double Mean) { return 9 * std::sqrt(Mean) + 12; }

PoissonTable::PoissonTable(double Mean) {
  computeAsOnGpu([&] {
    First = static_cast<unsigned>(std::max(0.0, Mean - reachOf(Mean)));
    double Weight = 1, Total = 0;
    for (unsigned Result = First; Result < Mean + reachOf(Mean); ++Result) {
      Totals.push_back(Total += Weight);
      Weight *= Mean / (Result + 1);
    }
    for (double &Entry : Totals)
      Entry /= Total;
  });
}

unsigned PoissonTable::at(double Quantile) const {
  return First + __waste::countBelow(Totals.data(), Totals.size(), Quantile);
}

} // namespace waste::libraries::rand
