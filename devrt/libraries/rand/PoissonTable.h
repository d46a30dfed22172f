// A Poisson distribution as running totals, so that one uniform number gives one result.
#pragma once

#include <vector>

namespace waste::libraries::rand {

struct PoissonTable {
  explicit PoissonTable(double Mean);

  unsigned at(double Quantile) const;

  unsigned First = 0;         ///< The least result that is likely enough to list.
  std::vector<double> Totals; ///< The last is 1.
};

} // namespace waste::libraries::rand
