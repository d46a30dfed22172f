// Batch normalization. Each element of the parameters serves one slice of the images: a channel, or
// one pixel of a channel through the batch.
#include "devrt/libraries/dnn/Call.h"

#include <numeric>

using namespace waste::dnn;

namespace {

using Mode = cudnnBatchNormMode_t;

Axes fixedAxes(Call &C, Mode How) {
  C.require(unsigned{How} <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT, "an unknown mode");
  return How == CUDNN_BATCHNORM_PER_ACTIVATION ? ~1U : 0b10;
}

Tensor parametersFor(Call &C, const Tensor &Images, Mode How) {
  return Tensor::packed(waste::algebra::realOf(Images.Element),
                        Images.slice(~fixedAxes(C, How), 0).Sizes);
}

void derive(Call &C, Described Result, Described OfX, Mode How) {
  C.get(Result) = {parametersFor(C, C.layout(OfX), How)};
}

const Tensor &check(Call &C, Mode How, Described OfX, Described OfY, Described OfParameters,
                    double Epsilon) {
  const Tensor &X = C.layout(OfX);
  C.require(X.Sizes.size() == 4 || X.Sizes.size() == 5, "images without 4 or 5 dimensions");
  C.require(Epsilon >= 0, "a negative epsilon");
  C.requireAlike(X, C.layout(OfY));
  C.requireAlike(parametersFor(C, X, How), C.layout(OfParameters));
  C.require(How != CUDNN_BATCHNORM_PER_ACTIVATION ||
                C.layout(OfParameters).Strides[1] == X.sliceCount(~0b11U) ||
                X.sliceCount(~0b11U) == 1,
            "parameters for each pixel whose channels come last");
  return C.layout(OfParameters);
}

void requirePlain(Call &C, cudnnBatchNormOps_t Fused) {
  if (Fused != CUDNN_BATCHNORM_OPS_BN)
    C.unsupported("a fused activation");
}

struct Moments {
  double Mean, Variance = 0;

  explicit Moments(const Values &X) : Mean(std::reduce(X.begin(), X.end()) / double(X.size())) {
    Variance = std::transform_reduce(X.begin(), X.end(), 0.0, std::plus(),
                                     [&](double Each) { return (Each - Mean) * (Each - Mean); }) /
               double(X.size());
  }
};

/// One slice's parameters and statistics, of which those with no data are left out.
struct Slice {
  Axes Fixed;
  int64_t Index;

  Tensor of(const Tensor &Whole) const { return Whole.slice(Fixed, Index); }
  double get(const Tensor &Whole) const { return read(of(Whole))[0]; }
  void set(const Tensor &Whole, double Value, Blend How = {}) const {
    if (Whole.Data)
      write(of(Whole), {Value}, How);
  }
};

Values normalized(Values X, double Mean, double Factor, double Bias) {
  for (double &Each : X)
    Each = (Each - Mean) * Factor + Bias;
  return X;
}

void infer(Call &C, Mode Which, In Alpha, In Beta, Described OfX, In X, Described OfY, Out Y,
           Described OfParameters, In Scale, In Bias, In Mean, In Variance, double Epsilon) {
  check(C, Which, OfX, OfY, OfParameters, Epsilon);
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY));
  C.run([=, Fixed = fixedAxes(C, Which), X = C.input("x", OfX, X),
         Y = C.output("y", C.layout(OfY), Y, How), Scale = C.input("bnScale", OfParameters, Scale),
         Bias = C.input("bnBias", OfParameters, Bias),
         Mean = C.input("estimatedMean", OfParameters, Mean),
         Variance = C.input("estimatedVariance", OfParameters, Variance)] {
    forEachSlice(X, Fixed, [&](int64_t Index) {
      const Slice Own{Fixed, Index};
      const double Factor = Own.get(Scale) / std::sqrt(Own.get(Variance) + Epsilon);
      write(Own.of(Y), normalized(read(Own.of(X)), Own.get(Mean), Factor, Own.get(Bias)), How);
    });
  });
}

void train(Call &C, Mode Which, In Alpha, In Beta, Described OfX, In X, Described OfY, Out Y,
           Described OfParameters, In Scale, In Bias, double Momentum, Out Mean, Out Variance,
           double Epsilon, Out SavedMean, Out SavedInverse) {
  const Tensor &Layout = check(C, Which, OfX, OfY, OfParameters, Epsilon);
  C.require(!Mean == !Variance && !SavedMean == !SavedInverse, "only one of a pair of statistics");
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY)), Running{Momentum, 1 - Momentum};
  const Use OfRunning = Running.Beta == 0 ? Write : Update;
  C.run([=, Fixed = fixedAxes(C, Which), X = C.input("x", OfX, X),
         Y = C.output("y", C.layout(OfY), Y, How), Scale = C.input("bnScale", OfParameters, Scale),
         Bias = C.input("bnBias", OfParameters, Bias),
         Mean = C.optional("resultRunningMean", Layout, Mean, OfRunning),
         Variance = C.optional("resultRunningVariance", Layout, Variance, OfRunning),
         SavedMean = C.optional("resultSaveMean", Layout, SavedMean, Write),
         SavedInverse = C.optional("resultSaveInvVariance", Layout, SavedInverse, Write)] {
    forEachSlice(X, Fixed, [&](int64_t Index) {
      const Slice Own{Fixed, Index};
      Values Numbers = read(Own.of(X));
      const Moments Batch(Numbers);
      const double Inverse = 1 / std::sqrt(Batch.Variance + Epsilon),
                   Count = double(Numbers.size());
      Own.set(Mean, Batch.Mean, Running);
      Own.set(Variance, Batch.Variance * Count / std::max(Count - 1, 1.0), Running);
      Own.set(SavedMean, Batch.Mean);
      Own.set(SavedInverse, Inverse);
      write(Own.of(Y),
            normalized(std::move(Numbers), Batch.Mean, Own.get(Scale) * Inverse, Own.get(Bias)),
            How);
    });
  });
}

void trainFused(Call &C, Mode Which, cudnnBatchNormOps_t Fused, In Alpha, In Beta, Described OfX,
                In X, Described, In, Described OfY, Out Y, Described OfParameters, In Scale,
                In Bias, double Momentum, Out Mean, Out Variance, double Epsilon, Out SavedMean,
                Out SavedInverse, In, Out, size_t, Out, size_t) {
  requirePlain(C, Fused);
  train(C, Which, Alpha, Beta, OfX, X, OfY, Y, OfParameters, Scale, Bias, Momentum, Mean, Variance,
        Epsilon, SavedMean, SavedInverse);
}

void backward(Call &C, Mode Which, In Alpha, In Beta, In ParameterAlpha, In ParameterBeta,
              Described OfX, In X, Described OfDy, In Dy, Described OfDx, Out Dx,
              Described OfParameters, In Scale, Out DScale, Out DBias, double Epsilon, In SavedMean,
              In SavedInverse) {
  const Tensor &Layout = check(C, Which, OfX, OfDy, OfParameters, Epsilon);
  C.requireAlike(C.layout(OfX), C.layout(OfDx));
  C.require(!SavedMean == !SavedInverse, "only one of a pair of statistics");
  const Blend How = C.blend(Alpha, Beta, Layout),
              ForParameters = C.blend(ParameterAlpha, ParameterBeta, Layout);
  C.run([=, Fixed = fixedAxes(C, Which), X = C.input("x", OfX, X), Dy = C.input("dy", OfDy, Dy),
         Dx = C.output("dx", C.layout(OfDx), Dx, How),
         Scale = C.input("bnScale", OfParameters, Scale),
         DScale = C.output("dBnScaleResult", Layout, DScale, ForParameters),
         DBias = C.output("dBnBiasResult", Layout, DBias, ForParameters),
         SavedMean = C.optional("savedMean", Layout, SavedMean, Read),
         SavedInverse = C.optional("savedInvVariance", Layout, SavedInverse, Read)] {
    forEachSlice(X, Fixed, [&](int64_t Index) {
      const Slice Own{Fixed, Index};
      Values Unit = read(Own.of(X)), Change = read(Own.of(Dy));
      const double Mean = SavedMean.Data ? Own.get(SavedMean) : Moments(Unit).Mean,
                   Inverse = SavedMean.Data ? Own.get(SavedInverse)
                                            : 1 / std::sqrt(Moments(Unit).Variance + Epsilon);
      Unit = normalized(std::move(Unit), Mean, Inverse, 0);
      const double Sum = std::reduce(Change.begin(), Change.end()),
                   Dot = std::transform_reduce(Change.begin(), Change.end(), Unit.begin(), 0.0),
                   Factor = Own.get(Scale) * Inverse, Share = 1 / double(Unit.size());
      for (size_t I = 0; I < Unit.size(); ++I)
        Change[I] = Factor * (Change[I] - Share * (Sum + Dot * Unit[I]));
      write(Own.of(Dx), std::move(Change), How);
      Own.set(DScale, Dot, ForParameters);
      Own.set(DBias, Sum, ForParameters);
    });
  });
}

void backwardFused(Call &C, Mode Which, cudnnBatchNormOps_t Fused, In Alpha, In Beta,
                   In ParameterAlpha, In ParameterBeta, Described OfX, In X, Described, In,
                   Described OfDy, In Dy, Described, Out, Described OfDx, Out Dx,
                   Described OfParameters, In Scale, In, Out DScale, Out DBias, double Epsilon,
                   In SavedMean, In SavedInverse, In, Out, size_t, Out, size_t) {
  requirePlain(C, Fused);
  backward(C, Which, Alpha, Beta, ParameterAlpha, ParameterBeta, OfX, X, OfDy, Dy, OfDx, Dx,
           OfParameters, Scale, DScale, DBias, Epsilon, SavedMean, SavedInverse);
}

} // namespace

WASTE_DNN(DeriveBNTensorDescriptor, derive)
WASTE_DNN(BatchNormalizationForwardInference, infer)
WASTE_DNN(BatchNormalizationForwardTraining, train)
WASTE_DNN(BatchNormalizationForwardTrainingEx, trainFused)
WASTE_DNN(BatchNormalizationBackward, backward)
WASTE_DNN(BatchNormalizationBackwardEx, backwardFused)
WASTE_DNN(GetBatchNormalizationForwardTrainingExWorkspaceSize, noWorkspace)
WASTE_DNN(GetBatchNormalizationBackwardExWorkspaceSize, noWorkspace)
WASTE_DNN(GetBatchNormalizationTrainingExReserveSpaceSize, noWorkspace)
