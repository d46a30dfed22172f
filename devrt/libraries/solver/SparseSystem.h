// What Eigen and Boost compute for cuSOLVER's sparse routines, in double precision.
#pragma once

#include <functional>
#include <vector>

namespace waste::solver {

/// Counted from 0. Entries at the same place add up.
struct SparseSystem {
  struct Entry {
    int Row, Column;
    double Value;
  };
  int Rows = 0, Columns = 0;
  std::vector<Entry> Entries;
};

struct Factors {
  /// For each column, the size of the diagonal entry of the triangular factor that it ended up in.
  std::vector<double> Pivots;
  /// Empty if the factorization broke down, at a pivot of 0.
  std::function<std::vector<double>(const std::vector<double> &)> Solve;
};

/// Reads the lower triangle.
Factors factorDefinite(const SparseSystem &A);
/// With more rows than columns, it solves for least squares.
Factors factorGeneral(const SparseSystem &A);

/// For each place in the factors of a square matrix, the row and the column that go there.
struct Orders {
  std::vector<int> Rows, Columns;
};
/// It keeps near the given order, and a diagonal pivot that is at least Threshold times the
/// largest.
Orders pivotOrders(const SparseSystem &A, double Threshold);

// Each gives, for every new position, the row and column of a square matrix that should go there.
std::vector<int> minimumDegreeOrder(const SparseSystem &A);
std::vector<int> reverseCuthillMcKeeOrder(const SparseSystem &A);

} // namespace waste::solver
