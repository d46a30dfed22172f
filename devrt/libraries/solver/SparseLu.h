// The LU factors of a sparse matrix whose pivots are chosen already. Eigen always chooses its own.
#pragma once

#include "devrt/libraries/solver/SparseSystem.h"

#include <memory>

namespace waste::solver {

struct SparseLu {
  using Row = std::vector<std::pair<int, double>>; ///< Sorted by column.
  using Triangle = std::vector<Row>;

  /// A pivot that is no larger than Zero becomes Boost, unless that is 0.
  SparseLu(const SparseSystem &A, Orders Given, double Zero = 0, double Boost = 0);

  Orders Order;
  Triangle Lower, Upper; ///< The diagonal of the first is 1, and is not stored.
  bool HasSmallPivot = false;
};

Factors factorsOf(std::shared_ptr<const SparseLu> Lu);

} // namespace waste::solver
