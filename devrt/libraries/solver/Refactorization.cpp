// cusolverRf, which factors matrices with the pivots of an earlier one. Of the factors that it is
// given it needs only those pivots. Each call waits for the default stream.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/solver/SparseLu.h"
#include "devrt/libraries/solver/SparseOperands.h"
#include "headers/cusolverRf.h"

#include <algorithm>

using namespace waste;
using namespace waste::solver;

namespace {

struct Context {
  cusolverRfMatrixFormat_t Format = CUSOLVERRF_MATRIX_FORMAT_CSR;
  cusolverRfUnitDiagonal_t Diagonal = CUSOLVERRF_UNIT_DIAGONAL_STORED_L;
  cusolverRfFactorization_t Factorization = CUSOLVERRF_FACTORIZATION_ALG0;
  cusolverRfTriangularSolve_t Solver = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
  cusolverRfResetValuesFastMode_t Mode = CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF;
  double Zero = 0, Boost = 0;
  SparseSystem A;
  Orders Order;
  std::shared_ptr<const SparseLu> Lu;

  void factor() { Lu = std::make_shared<SparseLu>(A, Order, Zero, Boost); }
};
using Contexts = libraries::Handles<cusolverRfHandle_t, Context>;

template <class Function>
cusolverStatus_t enter(const char *Name, cusolverRfHandle_t Handle, Function Body) {
  const auto Known = Contexts::find(Handle);
  if (!Known)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  Call C(Name, nullptr, CUDA_R_64F);
  C.makeHostWait();
  cusolverStatus_t Result{};
  libraries::computeAsOnGpu([&] { Result = statusOf(Body(C, *Known)); });
  return Result;
}

template <class... Values>
cusolverStatus_t get(cusolverRfHandle_t Handle, std::pair<Values Context::*, Values *>... Asked) {
  const auto Known = Contexts::find(Handle);
  return Known ? std::max({give(Asked.second, *Known.*Asked.first)...})
               : CUSOLVER_STATUS_NOT_INITIALIZED;
}

template <class... Values>
cusolverStatus_t set(cusolverRfHandle_t Handle, std::pair<Values Context::*, Values>... Given) {
  const auto Known = Contexts::find(Handle);
  return Known ? std::max({give(&(*Known.*Given.first), Given.second)...})
               : CUSOLVER_STATUS_NOT_INITIALIZED;
}

std::vector<int> loadOrder(Call &C, const char *Name, const int *Given, int N) {
  Given = C.integers(Name, Given, N, Read);
  if (!isReady(C))
    return {};
  std::vector<int> Sorted(Given, Given + N);
  std::ranges::sort(Sorted);
  C.require(Sorted.front() == 0 && Sorted.back() == N - 1 &&
                std::ranges::adjacent_find(Sorted) == Sorted.end(),
            "an order that is no permutation");
  return {Given, Given + N};
}

Outcome loadMatrix(Call &C, Context &Own, int N, int Count, const int *Offsets, const int *Columns,
                   In Values, const int *P, const int *Q) {
  auto A = load(C, N, N, Count, nullptr, Values, Offsets, Columns);
  if (!A)
    return failure(C);
  const Orders Order{loadOrder(C, "P", P, N), loadOrder(C, "Q", Q, N)};
  if (!isReady(C))
    return failure(C);
  if (Own.Format == CUSOLVERRF_MATRIX_FORMAT_CSC)
    for (SparseSystem::Entry &Each : A->Entries)
      std::swap(Each.Row, Each.Column);
  Own.A = std::move(*A);
  Own.Order = Order;
  return Outcome::Done;
}

bool isSetUp(Call &C, const Context &Own) {
  C.require(Own.Lu != nullptr, "a handle that has not been set up");
  return Own.Lu != nullptr;
}

} // namespace

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *Handle) {
  return give(Handle, Contexts::add(std::make_shared<Context>()));
}
cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t Handle) {
  return Contexts::remove(Handle) ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED;
}

#define WASTE_PAIR(Name, First, Second)                                                            \
  cusolverStatus_t cusolverRfSet##Name(cusolverRfHandle_t Handle, decltype(Context::First) A,      \
                                       decltype(Context::Second) B) {                              \
    return set(Handle, std::pair(&Context::First, A), std::pair(&Context::Second, B));             \
  }                                                                                                \
  cusolverStatus_t cusolverRfGet##Name(cusolverRfHandle_t Handle, decltype(Context::First) *A,     \
                                       decltype(Context::Second) *B) {                             \
    return get(Handle, std::pair(&Context::First, A), std::pair(&Context::Second, B));             \
  }
WASTE_PAIR(MatrixFormat, Format, Diagonal)
WASTE_PAIR(NumericProperties, Zero, Boost)
WASTE_PAIR(Algs, Factorization, Solver)

cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t Handle,
                                                  cusolverRfResetValuesFastMode_t Mode) {
  return set(Handle, std::pair(&Context::Mode, Mode));
}
cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t Handle,
                                                  cusolverRfResetValuesFastMode_t *Mode) {
  return get(Handle, std::pair(&Context::Mode, Mode));
}

cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t Handle,
                                                 cusolverRfNumericBoostReport_t *Report) {
  return enter(__func__, Handle, [&](Call &, const Context &Own) {
    const bool IsUsed = Own.Lu && Own.Lu->HasSmallPivot && Own.Boost != 0;
    return give(Report, IsUsed ? CUSOLVERRF_NUMERIC_BOOST_USED : CUSOLVERRF_NUMERIC_BOOST_NOT_USED);
  });
}

#define WASTE_SETUP(Name, IsOnHost)                                                                \
  cusolverStatus_t Name(int N, int Count, int *Offsets, int *Columns, double *Values, int, int *,  \
                        int *, double *, int, int *, int *, double *, int *P, int *Q,              \
                        cusolverRfHandle_t Handle) {                                               \
    return enter(#Name, Handle, [&](Call &C, Context &Own) {                                       \
      if (IsOnHost)                                                                                \
        C.acceptHostMemory();                                                                      \
      const Outcome Result = loadMatrix(C, Own, N, Count, Offsets, Columns, Values, P, Q);         \
      if (Result == Outcome::Done)                                                                 \
        Own.factor();                                                                              \
      return Result;                                                                               \
    });                                                                                            \
  }
WASTE_SETUP(cusolverRfSetupHost, true)
WASTE_SETUP(cusolverRfSetupDevice, false)

cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t Handle) {
  return enter(__func__, Handle,
               [](Call &C, const Context &Own) { return require(isSetUp(C, Own)); });
}

cusolverStatus_t cusolverRfResetValues(int N, int Count, int *Offsets, int *Columns, double *Values,
                                       int *P, int *Q, cusolverRfHandle_t Handle) {
  return enter(__func__, Handle, [&](Call &C, Context &Own) {
    C.require(isSetUp(C, Own) && N == Own.A.Rows && Count == std::ssize(Own.A.Entries),
              "a matrix of another pattern");
    return loadMatrix(C, Own, N, Count, Offsets, Columns, Values, P, Q);
  });
}

cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t Handle) {
  return enter(__func__, Handle, [](Call &C, Context &Own) {
    if (!isSetUp(C, Own))
      return CUSOLVER_STATUS_INVALID_VALUE;
    Own.factor();
    return Own.Lu->HasSmallPivot && Own.Boost == 0 ? CUSOLVER_STATUS_ZERO_PIVOT
                                                   : CUSOLVER_STATUS_SUCCESS;
  });
}

cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t Handle, int *, int *, int Sides, double *, int,
                                 double *X, int Ldx) {
  return enter(__func__, Handle, [&](Call &C, const Context &Own) {
    C.require(Sides == 1 && Ldx >= Own.A.Rows, "a right-hand side that is not one whole column");
    return isSetUp(C, Own) ? solve(C, factorsOf(Own.Lu), Own.A.Rows, Own.A.Rows, X, X)
                           : C.outcome();
  });
}
