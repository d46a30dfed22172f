#include "devrt/libraries/solver/SparseSystem.h"

#include <Eigen/Sparse>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>

#include <memory>

namespace waste::solver {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

Sparse assemble(const SparseSystem &A) {
  std::vector<Eigen::Triplet<double>> Triplets;
  Triplets.reserve(A.Entries.size());
  for (const auto &[Row, Column, Value] : A.Entries)
    Triplets.emplace_back(Row, Column, Value);
  Sparse Result(A.Rows, A.Columns);
  Result.setFromTriplets(Triplets.begin(), Triplets.end());
  return Result;
}

template <class Method> auto solverOf(const std::shared_ptr<Method> &Factored) {
  return [Factored](const std::vector<double> &B) {
    const Eigen::VectorXd X = Factored->solve(
        Eigen::VectorXd(Eigen::VectorXd::Map(B.data(), static_cast<Eigen::Index>(B.size()))));
    return std::vector<double>(X.begin(), X.end());
  };
}

Factors factorQr(const Sparse &A) {
  const auto Qr = std::make_shared<Eigen::SparseQR<Sparse, Eigen::COLAMDOrdering<int>>>(A);
  Factors Result{std::vector<double>(A.cols()), nullptr};
  if (Qr->info() != Eigen::Success)
    return Result;
  // The entries of a column of R are in no order.
  for (int Place = 0; Place < Qr->rank(); ++Place)
    for (Sparse::InnerIterator Entry(Qr->matrixR(), Place); Entry; ++Entry)
      if (Entry.row() == Place)
        Result.Pivots[Qr->colsPermutation().indices()[Place]] = std::abs(Entry.value());
  Result.Solve = solverOf(Qr);
  return Result;
}

} // namespace

Factors factorDefinite(const SparseSystem &A) {
  const auto Ldlt = std::make_shared<Eigen::SimplicialLDLT<Sparse>>(assemble(A));
  const Eigen::VectorXd Diagonal = Ldlt->vectorD();
  const auto &Columns = Ldlt->permutationPinv().indices();
  // Nothing after a bad pivot has a meaning.
  Factors Result{std::vector<double>(A.Columns, INFINITY), nullptr};
  for (int Place = 0; Place < A.Columns; ++Place) {
    const bool IsPositive = Diagonal[Place] > 0;
    Result.Pivots[Columns[Place]] = IsPositive ? std::sqrt(Diagonal[Place]) : 0;
    if (!IsPositive)
      return Result;
  }
  Result.Solve = solverOf(Ldlt);
  return Result;
}

Factors factorGeneral(const SparseSystem &A) {
  const Sparse Assembled = assemble(A);
  if (A.Rows != A.Columns || Assembled.nonZeros() < A.Rows)
    return factorQr(Assembled);
  // LU is far faster, but only QR goes on past a pivot of 0 and tells where it was.
  using Method = Eigen::SparseLU<Sparse>;
  const auto Lu = std::make_shared<Method>(Assembled);
  if (Lu->info() != Eigen::Success)
    return factorQr(Assembled);
  Factors Result{std::vector<double>(A.Columns), solverOf(Lu)};
  for (int Column = 0; Column < A.Columns; ++Column) {
    // The diagonal of U is stored with L.
    const int Place = Lu->colsPermutation().indices()[Column];
    for (Method::SCMatrix::InnerIterator Entry(Lu->matrixL().m_mapL, Place); Entry; ++Entry)
      if (Entry.row() == Place)
        Result.Pivots[Column] = std::abs(Entry.value());
  }
  return Result;
}

Orders pivotOrders(const SparseSystem &A, double Threshold) {
  Eigen::SparseLU<Sparse, Eigen::NaturalOrdering<int>> Lu;
  Lu.isSymmetric(true);
  Lu.setPivotThreshold(Threshold);
  // A matrix with an empty column has no pivots to find.
  const Sparse Assembled = assemble(A);
  const bool HasPivots =
      Assembled.nonZeros() >= A.Rows && (Lu.compute(Assembled), Lu.info() == Eigen::Success);
  Orders Result{std::vector<int>(A.Rows), std::vector<int>(A.Rows)};
  for (int Old = 0; Old < A.Rows; ++Old) {
    Result.Rows[HasPivots ? Lu.rowsPermutation().indices()[Old] : Old] = Old;
    Result
        .Columns[HasPivots && Lu.colsPermutation().size() != 0 ? Lu.colsPermutation().indices()[Old]
                                                               : Old] = Old;
  }
  return Result;
}

std::vector<int> minimumDegreeOrder(const SparseSystem &A) {
  Eigen::PermutationMatrix<Eigen::Dynamic> Order;
  Eigen::AMDOrdering<int>()(assemble(A), Order);
  return {Order.indices().begin(), Order.indices().end()};
}

std::vector<int> reverseCuthillMcKeeOrder(const SparseSystem &A) {
  boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS> Graph(A.Rows);
  for (const auto &Entry : A.Entries)
    if (Entry.Row != Entry.Column)
      boost::add_edge(Entry.Row, Entry.Column, Graph);
  std::vector<int> Order(A.Rows);
  boost::cuthill_mckee_ordering(Graph, Order.rbegin());
  return Order;
}

} // namespace waste::solver
