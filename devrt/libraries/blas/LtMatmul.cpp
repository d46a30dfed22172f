// D = epilogue(alpha op(A) op(B) + beta C). BLAS makes the bare product a panel of columns at a
// time, and the rest is done to each column in the same floats or doubles, so D is rounded once.
#include "devrt/libraries/blas/Lt.h"

#include <algorithm>
#include <mutex>
#include <numbers>

WASTE_FORTRAN(Gemm, gemm)
WASTE_FORTRAN(Gemv, gemv)

namespace waste::blas::lt {

namespace {

constexpr int PanelWidth = 1024;

/// One product of a batch, in real memory.
struct Job {
  Operation How; ///< With real memory for its scales.
  Type Work;
  int M, N, K;
  Operand A, B, C, D;
  Line Bias;
  Matrix Aux; ///< Of bytes, if it is the mask of a ReLU.
  Argument Alpha, Beta;

  bool has(unsigned Steps) const { return How.has(Steps); }
};

float valueOf(const float *Scale) { return Scale ? *Scale : 1; }

/// BLAS cannot conjugate without transposing.
struct Factor : Widened {
  Factor(const Operand &Given, Type Work)
      : Widened(Given.Stored, Work), IsTransposed(Given.IsTransposed) {
    if (!Given.IsConjugated)
      return;
    Adjoint.resize(sizeOf(Work) * Rows * Columns);
    Matrix &Own = *this;
    Own = {Adjoint.data(), Work, Columns, Rows, std::max(Columns, 1)};
    copyAdjoint(Own, Given.Stored);
    IsTransposed = !IsTransposed;
  }

  char letter() const { return IsTransposed ? 'T' : 'N'; }

  bool IsTransposed;
  std::vector<char> Adjoint;
};

/// GELU in its tanh form, or the slope of that.
template <class Real> Real gelu(Real X, bool WantsSlope) {
  constexpr Real Scale = std::numbers::inv_sqrtpi * std::numbers::sqrt2, Cubic = 0.044715;
  const Real Tanh = std::tanh(Scale * (X + Cubic * X * X * X));
  return WantsSlope ? (1 + Tanh + X * (1 - Tanh * Tanh) * Scale * (1 + 3 * Cubic * X * X)) / 2
                    : X * (1 + Tanh) / 2;
}

/// Only real numbers have an epilogue.
template <class Real> class Worker {
public:
  explicit Worker(const Job &Given)
      : J(Given), Work(J.Work),
        Alpha(widenedScalar(J.Alpha, J.How.Scalar, Work).as<Real>() *
              Real(J.How.scalesLines() ? 1 : valueOf(J.How.ScaleA) * valueOf(J.How.ScaleB))),
        Beta(widenedScalar(J.Beta, J.How.Scalar, Work).as<Real>() * Real(valueOf(J.How.ScaleC))),
        Bias(read(J.Bias, J.has(AddBias) ? J.M : 0)) {}

  void run() const {
    const Factor A(J.A, Work), B(J.B, Work);
    std::vector<Real> Panel(size_t(J.M) * std::min(J.N, PanelWidth)), RowSums(J.M);
    for (int First = 0; First < J.N; First += PanelWidth) {
      const int Width = std::min(J.N - First, PanelWidth);
      fortran::Gemm(Work, {A.letter(), B.letter(), J.M, Width, J.K, &Alpha, A.Data, A.Ld,
                           B.IsTransposed ? B.at(First, 0) : B.at(0, First), B.Ld,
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
      addSums(RowSums, J.has(SumA) ? A : B, J.has(SumA) ? A.IsTransposed : !B.IsTransposed);
    if (J.has(SumOutput | SumA | SumB))
      convert(J.Bias, {RowSums.data(), Work}, RowSums.size());
  }

private:
  std::vector<Real> read(Line From, int Count) const {
    std::vector<Real> Values(Count);
    convert({Values.data(), Work}, From, Count);
    return Values;
  }

  void addSums(std::vector<Real> &Sums, const Matrix &Of, bool OfColumns) const {
    const std::vector<Real> Ones(std::max({Of.Rows, Of.Columns, 1}), 1);
    fortran::Gemv(Work, {OfColumns ? 'T' : 'N', Of.Rows, Of.Columns, Ones.data(), Of.Data, Of.Ld,
                         Ones.data(), 1, Ones.data(), Sums.data(), 1});
  }

  void finishColumn(Real *Values, int Column) const {
    for (int I = 0; J.How.scalesLines() && I < J.M; ++I)
      Values[I] *= (J.How.ScaleA ? J.How.ScaleA[I] : 1) * (J.How.ScaleB ? J.How.ScaleB[Column] : 1);
    const std::vector<Real> Addend =
        read(J.C.column(Column), Beta != Real() && J.C.Stored.Data ? J.M : 0);
    for (size_t I = 0; I < Addend.size(); ++I)
      Values[I] += Beta * Addend[I];
    if constexpr (std::is_floating_point_v<Real>)
      applyEpilogue(Values, Column);
    convert(J.D.column(Column), {Values, Work}, J.M);
  }

  void applyEpilogue(Real *Values, int Column) const {
    for (size_t I = 0; I < Bias.size(); ++I)
      Values[I] += Bias[I];
    if (J.has(Relu | ReluSlope))
      applyRelu(Values, J.has(UsesAux) ? static_cast<uint8_t *>(J.Aux.at(0, Column)) : nullptr);
    if (J.has(Gelu | GeluSlope))
      applyGelu(Values, {J.Aux.at(0, Column), J.Aux.Element});
    if (auto *Largest = static_cast<float *>(J.How.LargestOutput)) {
      const float Own = std::abs(
          *std::ranges::max_element(Values, Values + J.M, {}, [](Real X) { return std::abs(X); }));
      static std::mutex Lock;
      const std::lock_guard Guard(Lock);
      *Largest = std::max(*Largest, Own);
    }
    if (J.How.ScaleD)
      std::for_each_n(Values, J.M, [&](Real &Value) { Value *= *J.How.ScaleD; });
  }

  void applyRelu(Real *Values, uint8_t *Mask) const {
    if (Mask && J.has(Relu))
      std::fill_n(Mask, J.Aux.Rows, 0);
    for (int I = 0; I < J.M; ++I) {
      const bool Passes = J.has(Relu) ? !(Values[I] < 0) : (Mask[I / 8] >> I % 8 & 1) != 0;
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
  const Type Work;
  const Real Alpha, Beta;
  const std::vector<Real> Bias;
};

void addEpilogueOperands(Call &C, Job &To, const Layouts &Of, int Index) {
  const Operation &How = To.How;
  const Type OfBias = biasTypeOf(Of);
  const Type OfAux = How.AuxType != Operation::SameAsOutput ? static_cast<Type>(How.AuxType)
                     : isFp8(Of.D.Element)                  ? Of.C.Element
                                                            : Of.D.Element;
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

Outcome matmul(Call &C, const Operation &How, const Layouts &Of, const void *Alpha, const void *A,
               const void *B, const void *Beta, const void *Addend, void *D) {
  // A program may ask for an algorithm before it has these addresses.
  C.require(How.Bias || !How.has(AddBias | SumOutput), "no bias for an epilogue that needs one");
  C.require(How.Aux || !How.has(ReluSlope | GeluSlope), "no auxiliary input for its epilogue");
  const std::optional<Type> Work = checkProduct(C, How, Of);
  if (How.has(UsesAux) && !How.Aux)
    C.unsupported("no auxiliary output for an epilogue that has one");
  if (!Work || C.isRefused())
    return C.outcome();
  // cuBLASLt launches a grid of no blocks, which fails.
  if (Of.D.Rows == 0 || Of.D.Columns == 0) {
    C.refuse("an empty D");
    return Outcome::Failed;
  }
  auto *Largest = static_cast<float *>(
      C.array("amax", How.LargestOutput, How.LargestOutput ? 1 : 0, Write, CUDA_R_32F));
  if (Largest)
    C.run([Largest] { *Largest = 0; });
  return C.runBatch(Of.D.Count, [=, Alpha = C.keep("alpha", Alpha),
                                 Beta = C.keep("beta", Beta)](Call &Item, int I) {
    Job Own{How,
            *Work,
            int(Of.D.Rows),
            int(Of.D.Columns),
            int(Of.A.shape(How.TransA).second),
            operandOf(Item, "A", A, Of.A, I, How.TransA, Read),
            operandOf(Item, "B", B, Of.B, I, How.TransB, Read),
            Addend ? operandOf(Item, "C", Addend, Of.C, I, CUBLAS_OP_N, Read) : Operand{},
            operandOf(Item, "D", D, Of.D, I, CUBLAS_OP_N, Write),
            {},
            {},
            Item.scalar("alpha", Alpha.address()),
            Item.scalar("beta", Beta.address())};
    auto Resolve = [&](const float *&Scale, int Count) {
      Scale = static_cast<float *>(Item.array("scale", Scale, Scale ? Count : 0, Read, CUDA_R_32F));
    };
    Resolve(Own.How.ScaleA, How.scalesLines() ? Own.M : 1);
    Resolve(Own.How.ScaleB, How.scalesLines() ? Own.N : 1);
    Resolve(Own.How.ScaleC, 1);
    Resolve(Own.How.ScaleD, 1);
    Own.How.LargestOutput = Largest;
    addEpilogueOperands(Item, Own, Of, I);
    return Item.run(
        [&] { withType(*Work, [&]<class Number>(Number) { Worker<Number>(Own).run(); }); });
  });
}

} // namespace waste::blas::lt
