// Convolutions through the functions that came before the graph API. All algorithms are one.
#include "devrt/libraries/dnn/Activation.h"
#include "devrt/libraries/dnn/Convolution.h"

#include <numeric>

using namespace waste::dnn;

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnConvolutionStruct : Convolution {
  int Groups = 1;
  cudnnMathType_t Math = CUDNN_DEFAULT_MATH;
  cudnnDataType_t Precision = CUDNN_DATA_FLOAT;
};

namespace {

using Settings = cudnnConvolutionDescriptor_t;
using Filter = cudnnFilterDescriptor_t;

void set(Call &C, Settings Handle, int Rank, const int *Padding, const int *Strides,
         const int *Dilations, cudnnConvolutionMode_t Mode, cudnnDataType_t Precision) {
  C.require(Rank > 0 && Padding && Strides && Dilations, "no dimensions");
  C.require(unsigned{Mode} <= CUDNN_CROSS_CORRELATION, "an unknown mode");
  for (int Axis = 0; Axis < Rank; ++Axis)
    C.require(Padding[Axis] >= 0 && Strides[Axis] > 0 && Dilations[Axis] > 0,
              "negative padding, or a stride or dilation that is not positive");
  cudnnConvolutionStruct &Own = C.get(Handle);
  auto List = [&](const int *First) { return Shape(First, First + Rank); };
  Own.Taps = {{}, List(Strides), List(Dilations), List(Padding), List(Padding)};
  Own.FlipsFilters = Mode == CUDNN_CONVOLUTION;
  Own.Precision = Precision;
}

void set2d(Call &C, Settings Handle, int PadDown, int PadAcross, int StrideDown, int StrideAcross,
           int DilateDown, int DilateAcross, cudnnConvolutionMode_t Mode,
           cudnnDataType_t Precision) {
  const int Pairs[] = {PadDown, PadAcross, StrideDown, StrideAcross, DilateDown, DilateAcross};
  set(C, Handle, 2, Pairs, Pairs + 2, Pairs + 4, Mode, Precision);
}

void get(Call &C, Settings Handle, int Room, int *Rank, int *Padding, int *Strides, int *Dilations,
         cudnnConvolutionMode_t *Mode, cudnnDataType_t *Precision) {
  const cudnnConvolutionStruct &Own = C.get(Handle);
  C.require(Padding && Strides && Dilations, "nowhere to put its result");
  C.give(Rank, Own.Taps.Strides.size());
  std::copy_n(Own.Taps.PaddingBefore.begin(), std::min(Room, *Rank), Padding);
  std::copy_n(Own.Taps.Strides.begin(), std::min(Room, *Rank), Strides);
  std::copy_n(Own.Taps.Dilations.begin(), std::min(Room, *Rank), Dilations);
  C.give(Mode, Own.FlipsFilters ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION);
  C.give(Precision, Own.Precision);
}

void setGroups(Call &C, Settings Handle, int Count) {
  C.require(Count > 0, "a number of groups that is not positive");
  C.get(Handle).Groups = Count;
}
void getGroups(Call &C, Settings Handle, int *Count) { C.give(Count, C.get(Handle).Groups); }

void setMath(Call &C, Settings Handle, cudnnMathType_t Math) {
  C.require(unsigned{Math} <= CUDNN_FMA_MATH, "an unknown kind of arithmetic");
  C.get(Handle).Math = Math;
}
void getMath(Call &C, Settings Handle, cudnnMathType_t *Math) { C.give(Math, C.get(Handle).Math); }

void requireChannels(Call &C, Settings Handle, const Tensor &X, const Tensor &W) {
  C.require(X.Sizes.size() == W.Sizes.size() &&
                X.Sizes.size() == FirstSpatialAxis + C.get(Handle).Taps.Strides.size(),
            "tensors with another number of dimensions than the convolution");
  C.require(X.Sizes.size() > FirstSpatialAxis && X.Sizes[1] == W.Sizes[1] * C.get(Handle).Groups,
            "filters that do not suit the channels of the images");
}

void outputSizes(Call &C, Settings Handle, Described OfX, Filter OfW, int Rank, int *Sizes) {
  const Tensor &X = C.layout(OfX), &W = C.layout(asTensor(OfW));
  requireChannels(C, Handle, X, W);
  C.require(Sizes && Rank == ssize(X.Sizes), "no room for the sizes");
  Window Taps = C.get(Handle).Taps;
  Taps.Sizes = spatialSizes(W);
  const Shape Places = Taps.placesIn(spatialSizes(X));
  C.require(countOf(Places) > 0, "filters that are larger than the padded images");
  Sizes[0] = static_cast<int>(X.Sizes[0]);
  Sizes[1] = static_cast<int>(W.Sizes[0]);
  std::ranges::copy(Places, Sizes + FirstSpatialAxis);
}

std::pair<Convolution, Operands> resolve(Call &C, Settings Handle, Role Target, Blend How,
                                         std::array<Described, 3> Layouts,
                                         std::array<In, 3> Addresses) {
  Operands Given{C.layout(Layouts[0]), C.layout(Layouts[1]), C.layout(Layouts[2])};
  requireChannels(C, Handle, Given[Images], Given[Filters]);
  C.require(
      Given[Images].Element == Given[Filters].Element &&
          (Given[Images].Element == Given[Results].Element || Given[Images].Element == CUDA_R_8I),
      "tensors of different types");
  Convolution Asked = C.get(Handle);
  Asked.Target = Target;
  Asked.fit(C, Given);
  const char *const Names[][3] = {{"dx", "w", "dy"}, {"x", "dw", "dy"}, {"x", "w", "y"}};
  for (const Role Each : {Images, Filters, Results})
    Given[Each] = C.operand(Names[Target][Each], Given[Each], Addresses[Each],
                            Each != Target  ? Read
                            : How.Beta == 0 ? Write
                                            : Update);
  return {Asked, Given};
}

void convolve(Call &C, Settings Handle, Role Target, In Alpha, In Beta,
              std::array<Described, 3> Layouts, std::array<In, 3> Addresses) {
  const Blend How = C.blend(Alpha, Beta, C.layout(Layouts[Target]));
  C.run([How, Job = resolve(C, Handle, Target, How, Layouts, Addresses)] {
    Job.first.run(Job.second, How);
  });
}

void checkAlgorithm(Call &C, unsigned Algorithm, unsigned Count, Filter OfW,
                    bool IsGradient = true) {
  C.require(Algorithm < Count, "an unknown algorithm");
  const Tensor &W = C.layout(asTensor(OfW));
  const bool IsUnusual = W.Sizes.size() == 5 || (IsGradient && W.Element == CUDA_R_64F);
  if (Algorithm == 0 && IsUnusual && W.Strides != Tensor::packed(W.Element, W.Sizes).Strides)
    C.unsupported("algorithm 0 for such filters whose channels come last");
}

void forward(Call &C, In Alpha, Described OfX, In X, Filter OfW, In W, Settings Handle,
             unsigned Algorithm, Out, size_t, In Beta, Described OfY, Out Y) {
  checkAlgorithm(C, Algorithm, CUDNN_CONVOLUTION_FWD_ALGO_COUNT, OfW, /*IsGradient=*/false);
  convolve(C, Handle, Results, Alpha, Beta, {OfX, asTensor(OfW), OfY}, {X, W, Y});
}

void backwardData(Call &C, In Alpha, Filter OfW, In W, Described OfDy, In Dy, Settings Handle,
                  unsigned Algorithm, Out, size_t, In Beta, Described OfDx, Out Dx) {
  checkAlgorithm(C, Algorithm, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT, OfW);
  convolve(C, Handle, Images, Alpha, Beta, {OfDx, asTensor(OfW), OfDy}, {Dx, W, Dy});
}

void backwardFilter(Call &C, In Alpha, Described OfX, In X, Described OfDy, In Dy, Settings Handle,
                    unsigned Algorithm, Out, size_t, In Beta, Filter OfDw, Out Dw) {
  checkAlgorithm(C, Algorithm, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT, OfDw);
  convolve(C, Handle, Filters, Alpha, Beta, {OfX, asTensor(OfDw), OfDy}, {X, Dw, Dy});
}

void requireBias(Call &C, const Tensor &Bias, const Tensor &For) {
  C.require(For.Sizes.size() > 1 && Bias.broadcastsTo(For.Sizes) && Bias.Sizes[1] == For.Sizes[1] &&
                Bias.count() == For.Sizes[1],
            "a bias that does not have one element for each channel");
}

void backwardBias(Call &C, In Alpha, Described OfDy, In Dy, In Beta, Described OfDb, Out Db) {
  requireBias(C, C.layout(OfDb), C.layout(OfDy));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfDb));
  C.run([How, From = C.input("dy", OfDy, Dy), To = C.output("db", C.layout(OfDb), Db, How)] {
    constexpr Axes Channel = 0b10;
    forEachSlice(From, Channel, [&](int64_t Index) {
      const Values Terms = read(From.slice(Channel, Index));
      write(To.slice(Channel, Index), {std::reduce(Terms.begin(), Terms.end())}, How);
    });
  });
}

void forwardFused(Call &C, In Alpha, Described OfX, In X, Filter OfW, In W, Settings Handle,
                  unsigned, Out, size_t, In SideScale, Described OfZ, In Z, Described OfBias,
                  In Bias, cudnnActivationDescriptor_t Activation, Described OfY, Out Y) {
  const Blend Scales = C.blend(Alpha, SideScale, C.layout(OfY));
  const cudnnActivationStruct Function = C.get(Activation);
  if (Function.Mode != CUDNN_ACTIVATION_RELU && Function.Mode != CUDNN_ACTIVATION_IDENTITY)
    C.unsupported("an activation other than ReLU");
  const auto Job = resolve(C, Handle, Results, {}, {OfX, asTensor(OfW), OfY}, {X, W, Y});
  requireBias(C, C.layout(OfBias), C.layout(OfY));
  C.requireAlike(C.layout(OfZ), C.layout(OfY));
  std::vector Terms{Tensor(), C.input("bias", OfBias, Bias)};
  if (Scales.Beta != 0)
    Terms.push_back(C.input("z", OfZ, Z));
  C.run([=] {
    Operands Given = Job.second;
    const Tensor To = Given[Results];
    const OwnTensor Sums(waste::algebra::workOf(To.Element), To.Sizes, To.isPacked(true));
    std::vector From = Terms;
    From[0] = Given[Results] = Sums;
    Job.first.run(Given, {});
    map(To, From, [&](double Sum, double Offset, double Side) {
      return Function.apply(Scales.Alpha * Sum + Scales.Beta * Side + Offset);
    });
  });
}

// NOLINTBEGIN(readability-identifier-naming): they stand where functions do.
constexpr auto outputSizes2d = [](Call &C, Settings Handle, Described OfX, Filter OfW,
                                  auto *...Results) {
  int Sizes[4], At = 0;
  outputSizes(C, Handle, OfX, OfW, 4, Sizes);
  (C.give(Results, Sizes[At++]), ...);
};
template <int Count>
constexpr auto countAlgorithms = [](Call &C, int *Result) { C.give(Result, Count); };

/// Algorithm 1 is deterministic in each direction, and serves every shape on a GPU too.
constexpr auto offer = []<class Choice>(Call &C, auto, auto, Settings Handle, auto, int Room,
                                        int *Count, Choice *Choices) {
  C.require(Room > 0 && Choices, "no room for an algorithm");
  *Choices = {};
  Choices->algo = static_cast<decltype(Choice::algo)>(1);
  Choices->determinism = CUDNN_DETERMINISTIC;
  Choices->mathType = C.get(Handle).Math;
  C.give(Count, 1);
};
constexpr auto offerForData = [](Call &C, auto First, In, auto Second, In, Settings Handle,
                                 auto Third, Out, int Room, int *Count, auto *Choices, Out,
                                 size_t) {
  offer(C, First, Second, Handle, Third, Room, Count, Choices);
};
// NOLINTEND(readability-identifier-naming)

} // namespace

WASTE_DNN_DESCRIPTOR(Convolution)
WASTE_DNN(SetConvolutionNdDescriptor, set)
WASTE_DNN(SetConvolution2dDescriptor, set2d)
WASTE_DNN(GetConvolutionNdDescriptor, get)
WASTE_DNN(SetConvolutionGroupCount, setGroups)
WASTE_DNN(GetConvolutionGroupCount, getGroups)
WASTE_DNN(SetConvolutionMathType, setMath)
WASTE_DNN(GetConvolutionMathType, getMath)
WASTE_DNN(GetConvolutionNdForwardOutputDim, outputSizes)
WASTE_DNN(GetConvolution2dForwardOutputDim, outputSizes2d)
WASTE_DNN(ConvolutionBackwardBias, backwardBias)
WASTE_DNN(ConvolutionBiasActivationForward, forwardFused)

#define WASTE_DIRECTION(Name, Implementation, Count)                                               \
  WASTE_DNN(Convolution##Name, Implementation)                                                     \
  WASTE_DNN(GetConvolution##Name##WorkspaceSize, noWorkspace)                                      \
  WASTE_DNN(GetConvolution##Name##AlgorithmMaxCount, countAlgorithms<Count>)                       \
  WASTE_DNN(GetConvolution##Name##Algorithm_v7, offer)                                             \
  WASTE_DNN(FindConvolution##Name##Algorithm, offer)                                               \
  WASTE_DNN(FindConvolution##Name##AlgorithmEx, offerForData)
WASTE_DIRECTION(Forward, forward, CUDNN_CONVOLUTION_FWD_ALGO_COUNT)
WASTE_DIRECTION(BackwardData, backwardData, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT)
WASTE_DIRECTION(BackwardFilter, backwardFilter, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT)
