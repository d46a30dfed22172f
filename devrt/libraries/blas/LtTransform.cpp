// C = alpha op(A) + beta op(B), between any two orders.
#include "devrt/libraries/blas/Lt.h"

namespace waste::blas::lt {
namespace {

struct Term {
  Argument Factor;
  Operand Of;
};

/// The whole sum is made before any of it is stored, so C may be A or B.
template <class Number>
void addUp(const std::vector<Term> &Terms, Type Scalar, Type Work, const Operand &Result, int Rows,
           int Columns) {
  std::vector<Number> Sums(size_t(Rows) * Columns), Column(Rows);
  for (const auto &[Given, Of] : Terms) {
    const auto Factor = widenedScalar(Given, Scalar, Work).as<Number>();
    for (int Index = 0; Index < Columns && Factor != Number(); ++Index) {
      convert({Column.data(), Work}, Of.column(Index), Rows);
      for (int Row = 0; Row < Rows; ++Row)
        Sums[size_t(Index) * Rows + Row] +=
            Factor * (Of.IsConjugated ? conjugate(Column[Row]) : Column[Row]);
    }
  }
  for (int Index = 0; Index < Columns; ++Index)
    convert(Result.column(Index), {&Sums[size_t(Index) * Rows], Work}, Rows);
}

} // namespace

Outcome transform(Call &C, const Transform &How, const void *Alpha, const void *A,
                  const Layout *OfA, const void *Beta, const void *B, const Layout *OfB,
                  void *Result, const Layout &OfResult) {
  const Type Element = OfResult.Element;
  const bool IsReal = !isComplex(Element) && !isComplex(How.Scalar);
  checkLayout(C, "C", OfResult);
  for (const auto &[Name, Of, Trans] : {std::tuple("A", OfA, How.TransA), {"B", OfB, How.TransB}}) {
    if (!Of)
      continue;
    checkLayout(C, Name, *Of);
    C.require(Of->shape(Trans) == OfResult.shape() && Of->Count == OfResult.Count,
              "layouts of different sizes");
    if (Of->Element != Element)
      C.unsupported("this combination of types");
  }
  if (IsReal ? sizeOf(Element) == 0 || sizeOf(How.Scalar) == 0 : How.Scalar != Element)
    C.unsupported("this combination of types");
  if (How.PointerMode > CUBLASLT_POINTER_MODE_DEVICE)
    C.unsupported("a vector for alpha");
  if (C.isRefused() || OfResult.Rows == 0 || OfResult.Columns == 0)
    return C.outcome();

  auto Copy = [](const Layout *Of) { return Of ? std::optional(*Of) : std::nullopt; };
  const Type Work = IsReal ? CUDA_R_64F : Element;
  return C.runBatch(OfResult.Count, [=, OfA = Copy(A ? OfA : nullptr),
                                     OfB = Copy(B ? OfB : nullptr),
                                     Alpha = A ? C.keep("alpha", Alpha) : Alpha,
                                     Beta = B ? C.keep("beta", Beta) : Beta](Call &Item, int I) {
    std::vector<Term> Terms;
    if (OfA)
      Terms.push_back({Item.scalar("alpha", Alpha.address()),
                       operandOf(Item, "A", A, *OfA, I, How.TransA, Read)});
    if (OfB)
      Terms.push_back({Item.scalar("beta", Beta.address()),
                       operandOf(Item, "B", B, *OfB, I, How.TransB, Read)});
    const Operand Sum = operandOf(Item, "C", Result, OfResult, I, CUBLAS_OP_N, Write);
    return Item.run([&] {
      withType(Work, [&]<class Number>(Number) {
        addUp<Number>(Terms, How.Scalar, Work, Sum, OfResult.Rows, OfResult.Columns);
      });
    });
  });
}

} // namespace waste::blas::lt
