// D = epilogue(alpha op(A) op(B) + beta C). BLAS makes the bare product a panel of columns at a
// time, and the rest is done to each column in the same floats or doubles, so D is rounded once.
#include "devrt/libraries/blas/Arithmetic.h"
#include "devrt/libraries/blas/Lt.h"

#include <algorithm>
#include <climits>
#include <numbers>

WASTE_FORTRAN(Gemm, gemm)
WASTE_FORTRAN(Gemv, gemv)

namespace waste::blas::lt {

using namespace algebra;

namespace {

/// The bits of an epilogue.
enum Step : unsigned {
  Relu = 2,
  AddBias = 4,
  ReluSlope = 8,
  SumOutput = 16,
  Gelu = 32,
  GeluSlope = 64,
  UsesAux = 128,
  SumA = 256,
  SumB = 512,
  UsesBias = AddBias | SumOutput | SumA | SumB
};

constexpr int PanelWidth = 1024;

/// A matrix in row order is its transpose in column order.
struct Operand {
  Matrix Stored;
  bool IsTransposed;

  Line column(int Index) const {
    return IsTransposed ? Line{Stored.at(Index, 0), Stored.Element, Stored.Ld}
                        : Line{Stored.at(0, Index), Stored.Element};
  }
};

/// One product of a batch, in real memory.
struct Job {
  unsigned Steps;
  int M, N, K;
  Operand A, B, C, D;
  Line Bias;
  Matrix Aux; ///< Of bytes, if it is the mask of a ReLU.
  Argument Alpha, Beta;
  Type Scalar;
  std::array<const float *, 4> Scales; ///< Of A, B, C and D.

  bool has(unsigned Some) const { return (Steps & Some) != 0; }
  float scale(int Index) const { return Scales[Index] ? *Scales[Index] : 1; }
};

/// GELU in its tanh form, or the slope of that.
template <class Real> Real gelu(Real X, bool WantsSlope) {
  constexpr Real Scale = std::numbers::inv_sqrtpi * std::numbers::sqrt2, Cubic = 0.044715;
  const Real Tanh = std::tanh(Scale * (X + Cubic * X * X * X));
  return WantsSlope ? (1 + Tanh + X * (1 - Tanh * Tanh) * Scale * (1 + 3 * Cubic * X * X)) / 2
                    : X * (1 + Tanh) / 2;
}

template <class Real> class Worker {
public:
  explicit Worker(const Job &Given)
      : J(Given), Alpha(read({const_cast<void *>(J.Alpha.address()), J.Scalar}, 1)[0] * J.scale(0) *
                        J.scale(1)),
        Beta(read({const_cast<void *>(J.Beta.address()), J.Scalar}, 1)[0] * J.scale(2)),
        Bias(read(J.Bias, J.has(AddBias) ? J.M : 0)) {}

  void run() const {
    const Widened A(J.A.Stored, Work), B(J.B.Stored, Work);
    std::vector<Real> Panel(size_t(J.M) * std::min(J.N, PanelWidth)), RowSums(J.M);
    for (int First = 0; First < J.N; First += PanelWidth) {
      const int Width = std::min(J.N - First, PanelWidth);
      fortran::Gemm(Work,
                    {J.A.IsTransposed ? 'T' : 'N', J.B.IsTransposed ? 'T' : 'N', J.M, Width, J.K,
                     &Alpha, A.Data, A.Ld, Operand{B, J.B.IsTransposed}.column(First).Data, B.Ld,
                     Argument::number(0, Work), Panel.data(), J.M});
#pragma omp parallel for if (Panel.size() > 1 << 14)
      for (int Column = 0; Column < Width; ++Column)
        finishColumn(&Panel[size_t(Column) * J.M], First + Column);
      if (J.has(SumOutput))
        addSums(RowSums, {Panel.data(), Work, J.M, Width, J.M}, /*OfColumns=*/false);
    }
    if (J.has(SumB))
      RowSums.resize(J.N);
    if (J.has(SumA | SumB))
      addSums(RowSums, J.has(SumA) ? A : B, J.has(SumA) ? J.A.IsTransposed : !J.B.IsTransposed);
    if (J.has(SumOutput | SumA | SumB))
      convert(J.Bias, {RowSums.data(), Work}, RowSums.size());
  }

private:
  static constexpr Type Work = TypeOf<Real>;

  static std::vector<Real> read(Line From, int Count) {
    std::vector<Real> Values(Count);
    convert({Values.data(), Work}, From, Count);
    return Values;
  }

  static void addSums(std::vector<Real> &Sums, const Matrix &Of, bool OfColumns) {
    const std::vector<Real> Ones(std::max({Of.Rows, Of.Columns, 1}), 1);
    fortran::Gemv(Work, {OfColumns ? 'T' : 'N', Of.Rows, Of.Columns, Ones.data(), Of.Data, Of.Ld,
                         Ones.data(), 1, Ones.data(), Sums.data(), 1});
  }

  void finishColumn(Real *Values, int Column) const {
    const std::vector<Real> Addend =
        read(J.C.column(Column), Beta != 0 && J.C.Stored.Data ? J.M : 0);
    for (size_t I = 0; I < Addend.size(); ++I)
      Values[I] += Beta * Addend[I];
    for (size_t I = 0; I < Bias.size(); ++I)
      Values[I] += Bias[I];
    if (J.has(Relu | ReluSlope))
      applyRelu(Values, J.has(UsesAux) ? static_cast<uint8_t *>(J.Aux.at(0, Column)) : nullptr);
    if (J.has(Gelu | GeluSlope))
      applyGelu(Values, {J.Aux.at(0, Column), J.Aux.Element});
    if (J.Scales[3])
      std::for_each_n(Values, J.M, [&](Real &Value) { Value *= J.scale(3); });
    convert(J.D.column(Column), {Values, Work}, J.M);
  }

  void applyRelu(Real *Values, uint8_t *Mask) const {
    if (Mask && J.has(Relu))
      std::fill_n(Mask, J.Aux.Rows, 0);
    for (int I = 0; I < J.M; ++I) {
      const bool Passes = J.has(Relu) ? Values[I] > 0 : (Mask[I / 8] >> I % 8 & 1) != 0;
      if (Mask && J.has(Relu))
        Mask[I / 8] |= Passes << I % 8;
      Values[I] = Passes ? Values[I] : 0;
    }
  }

  void applyGelu(Real *Values, Line Inputs) const {
    if (J.has(Gelu) && J.has(UsesAux))
      convert(Inputs, {Values, Work}, J.M);
    const std::vector<Real> Earlier = read(Inputs, J.has(GeluSlope) ? J.M : 0);
    for (int I = 0; I < J.M; ++I)
      Values[I] = J.has(Gelu) ? gelu(Values[I], false) : Values[I] * gelu(Earlier[I], true);
  }

  const Job &J;
  const Real Alpha, Beta;
  const std::vector<Real> Bias;
};

/// The rows and columns of the matrix after its operation.
std::pair<uint64_t, uint64_t> shapeOf(const Layout &Of, cublasOperation_t Trans) {
  return Trans == CUBLAS_OP_N ? std::pair(Of.Rows, Of.Columns) : std::pair(Of.Columns, Of.Rows);
}

Operand operandOf(Call &C, const char *Name, const void *First, const Layout &Of, int Index,
                  cublasOperation_t Trans, Use How) {
  const bool ByRows = Of.Order == CUBLASLT_ORDER_ROW;
  const auto [Rows, Columns] = shapeOf(Of, ByRows ? CUBLAS_OP_T : CUBLAS_OP_N);
  return {C.matrix(Name, strided(First, Of.Stride, Of.Element)[Index], Rows, Columns, Of.Ld, How,
                   Of.Element),
          ByRows != (Trans != CUBLAS_OP_N)};
}

void addEpilogueOperands(Call &C, Job &To, const Operation &How, int Index) {
  const Type Output = To.D.Stored.Element;
  auto Chosen = [&](int32_t Given) {
    return Given != Operation::SameAsOutput ? static_cast<Type>(Given)
           : sizeOf(Output) == 1            ? CUDA_R_16BF
                                            : Output;
  };
  const Type OfBias = Output == CUDA_R_8I ? CUDA_R_32F : Chosen(How.BiasType),
             OfAux = Chosen(How.AuxType);
  if (To.has(UsesBias))
    To.Bias = {C.array("bias", strided(How.Bias, How.BiasStride, OfBias)[Index],
                       To.has(SumB) ? To.N : To.M, To.has(AddBias) ? Read : Write, OfBias),
               OfBias};
  if (!To.has(UsesAux))
    return;
  const Use AuxUse = To.has(Relu | Gelu) ? Write : Read;
  if (To.has(Relu | ReluSlope))
    To.Aux = C.matrix("aux", strided(How.Aux, How.AuxStride / 8, CUDA_R_8I)[Index], (To.M + 7) / 8,
                      To.N, How.AuxLd / 8, AuxUse, CUDA_R_8I);
  else
    To.Aux = C.matrix("aux", strided(How.Aux, How.AuxStride, OfAux)[Index], To.M, To.N, How.AuxLd,
                      AuxUse, OfAux);
}

} // namespace

void checkProduct(Call &C, const Operation &How, const Layouts &Of) {
  const auto [M, K] = shapeOf(Of.A, How.TransA);
  const auto [Inner, N] = shapeOf(Of.B, How.TransB);
  C.require(K == Inner && shapeOf(Of.C, How.TransC) == std::pair(M, N) &&
                shapeOf(Of.D, CUBLAS_OP_N) == std::pair(M, N),
            "layouts whose sizes do not make a product");
  for (const Layout &Each : {Of.A, Of.B, Of.C, Of.D}) {
    C.require(Each.Count == Of.D.Count || Each.Count == 1, "layouts with different batch sizes");
    if (Each.Order > CUBLASLT_ORDER_ROW || Each.ListsAddresses || isComplex(Each.Element))
      C.unsupported("a tiled order, an array of addresses or complex numbers");
    if (std::max({Each.Rows, Each.Columns, uint64_t(std::abs(Each.Ld))}) > INT_MAX)
      C.unsupported("a size of 2^31 or more");
  }
  if (!arithmeticFor(How.Compute, Of.A.Element, Of.B.Element, Of.D.Element) ||
      sizeOf(Of.C.Element) == 0 || sizeOf(How.Scalar) == 0 || isComplex(How.Scalar))
    C.unsupported("this combination of types");
  if (How.PointerMode > CUBLASLT_POINTER_MODE_DEVICE || How.LargestOutput || How.LargestAux ||
      How.AuxScale)
    C.unsupported("a vector for alpha, an amax, or a scale for the auxiliary output");
}

Outcome matmul(Call &C, const Operation &How, const Layouts &Of, const void *Alpha, const void *A,
               const void *B, const void *Beta, const void *Addend, void *D) {
  checkProduct(C, How, Of);
  const unsigned Steps = How.Epilogue;
  C.require((Steps & UsesBias) != 0 || !How.Bias, "a bias, which its epilogue does not use");
  C.require((Steps & (ReluSlope | GeluSlope)) == 0 || (Steps & UsesAux) != 0,
            "an unknown epilogue");
  if (C.outcome() != Outcome::Done)
    return C.outcome();
  const Type Work = arithmeticFor(How.Compute, Of.A.Element, Of.B.Element, Of.D.Element)->Work;
  C.skipIf(Of.D.Rows == 0 || Of.D.Columns == 0);
  return C.runBatch(Of.D.Count, [=, Alpha = C.keep("alpha", Alpha),
                                 Beta = C.keep("beta", Beta)](Call &Item, int I) {
    auto Scale = [&](const float *Address) {
      return static_cast<float *>(Item.array("scale", Address, Address ? 1 : 0, Read, CUDA_R_32F));
    };
    Job Own{Steps,
            int(Of.D.Rows),
            int(Of.D.Columns),
            int(shapeOf(Of.A, How.TransA).second),
            operandOf(Item, "A", A, Of.A, I, How.TransA, Read),
            operandOf(Item, "B", B, Of.B, I, How.TransB, Read),
            Addend ? operandOf(Item, "C", Addend, Of.C, I, How.TransC, Read) : Operand{},
            operandOf(Item, "D", D, Of.D, I, CUBLAS_OP_N, Write),
            {},
            {},
            Item.scalar("alpha", Alpha.address()),
            Item.scalar("beta", Beta.address()),
            How.Scalar,
            {Scale(How.ScaleA), Scale(How.ScaleB), Scale(How.ScaleC), Scale(How.ScaleD)}};
    addEpilogueOperands(Item, Own, How, I);
    return Item.run([&] { isDouble(Work) ? Worker<double>(Own).run() : Worker<float>(Own).run(); });
  });
}

} // namespace waste::blas::lt
