// The entry points for recurrent networks.
//
// The reserve holds doubles: the key of the dropout, the inputs, and the gradient of the weights.
// So the backward pass runs the network again, and leaves that gradient for the call that asks for
// it.
#include "devrt/libraries/dnn/Call.h"
#include "devrt/libraries/dnn/Recurrent.h"

#include <numeric>
#include <random>

using namespace waste::dnn;

// NOLINTBEGIN(readability-identifier-naming): cudnn.h names them.
struct cudnnDropoutStruct {
  float Rate = 0;
  Out State = nullptr; ///< In device memory: the key of the next run.
};

struct cudnnRNNStruct : Network {
  Type Element = CUDA_R_32F;
  cudnnDropoutDescriptor_t DropoutHandle = nullptr;
};

struct cudnnRNNDataStruct {
  Type Element = CUDA_R_32F;
  cudnnRNNDataLayout_t Order = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED;
  int64_t Steps = 0, Width = 0;
  std::vector<int> Lengths;
  std::optional<double> Padding;

  bool isPacked() const { return Order == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED; }
  int64_t paddedCount() const { return Steps * ssize(Lengths) * Width; }

  Tensor rows() const {
    const int64_t Count = std::reduce(Lengths.begin(), Lengths.end(), int64_t{0});
    return Tensor::packed(
        Element, {isPacked() ? std::max<int64_t>(Count, 1) : Steps * ssize(Lengths), Width});
  }

  /// Visit gets a row of Stored, where its numbers are in Signals, and whether it is padding.
  void forEachRow(const Tensor &Stored, auto Visit) const {
    const bool ItemsComeFirst = Order == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED;
    for (int64_t Time = 0, Next = 0, Batch = ssize(Lengths); Time < Steps; ++Time)
      for (int64_t Item = 0; Item < Batch; ++Item)
        if (const bool IsPadding = Time >= Lengths[Item]; !IsPadding || !isPacked())
          Visit(Stored.narrowed(0, ItemsComeFirst ? Item * Steps + Time : Next++, 1),
                (Time * Batch + Item) * Width, IsPadding);
  }

  Values load(const Tensor &Stored) const {
    Values Numbers(paddedCount());
    forEachRow(Stored, [&](const Tensor &Row, int64_t At, bool IsPadding) {
      if (!IsPadding)
        std::ranges::copy(read(Row), &Numbers[At]);
    });
    return Numbers;
  }

  void store(const Tensor &Stored, const Values &Numbers) const {
    forEachRow(Stored, [&](const Tensor &Row, int64_t At, bool IsPadding) {
      write(Row, IsPadding ? Values(Width, Padding.value_or(0))
                           : Values(&Numbers[At], &Numbers[At] + Width));
    });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace {

using Settings = cudnnRNNDescriptor_t;
using Sequences = cudnnRNNDataDescriptor_t;
using Dropout = cudnnDropoutDescriptor_t;

uint64_t *keyAt(Call &C, Out State, Use How) {
  return static_cast<uint64_t *>(
      C.operand("states", Tensor::packed(CUDA_R_64F, {1}), State, How).Data);
}

void dropoutStateSize(Call &C, size_t *Size) { C.give(Size, sizeof(uint64_t)); }

void restoreDropout(Call &C, Dropout Handle, cudnnHandle_t Library, float Rate, Out State,
                    size_t Size, uint64_t) {
  C.useHandle(Library);
  C.require(Rate >= 0 && Rate <= 1, "a probability outside 0 to 1");
  C.require(!State || Size >= sizeof(uint64_t), "too little room for the states");
  C.get(Handle) = {Rate, State};
}

void setDropout(Call &C, Dropout Handle, cudnnHandle_t Library, float Rate, Out State, size_t Size,
                uint64_t Seed) {
  restoreDropout(C, Handle, Library, Rate, State, Size, Seed);
  if (State)
    C.run([Seed, Key = keyAt(C, State, Write)] { *Key = Seed; });
}

void setNetwork(Call &C, Settings Handle, unsigned Algorithm, cudnnRNNMode_t Cell, unsigned Biases,
                unsigned Directions, unsigned InputMode, cudnnDataType_t Element, unsigned,
                unsigned, int Inputs, int Hidden, int Outputs, int Layers, Dropout Between,
                unsigned) {
  C.require(Algorithm < CUDNN_RNN_ALGO_COUNT && unsigned{Cell} <= CUDNN_GRU &&
                Biases <= CUDNN_RNN_SINGLE_REC_BIAS && Directions <= CUDNN_BIDIRECTIONAL,
            "an unknown mode");
  C.require(std::min({Inputs, Hidden, Outputs, Layers}) > 0, "a size that is not positive");
  C.require(Outputs <= Hidden, "a projection to more than the hidden size");
  if (InputMode != CUDNN_LINEAR_INPUT || (Outputs != Hidden && Cell != CUDNN_LSTM))
    C.unsupported("an input that has no matrix, or a projection outside an LSTM");
  const bool HasBoth = Biases == CUDNN_RNN_DOUBLE_BIAS;
  C.get(Handle) = {{Cell, HasBoth || Biases == CUDNN_RNN_SINGLE_INP_BIAS,
                    HasBoth || Biases == CUDNN_RNN_SINGLE_REC_BIAS, Directions + 1, Layers, Inputs,
                    Hidden, Outputs},
                   C.typeOf(Element),
                   Between};
}

void setSequences(Call &C, Sequences Handle, cudnnDataType_t Element, cudnnRNNDataLayout_t Order,
                  int Steps, int Batch, int Width, const int *Lengths, Out Padding) {
  C.require(unsigned{Order} <= CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, "an unknown layout");
  C.require(std::min({Steps, Batch, Width}) > 0 && Lengths, "a size that is not positive");
  cudnnRNNDataStruct New{C.typeOf(Element), Order, Steps, Width, {Lengths, Lengths + Batch}, {}};
  C.require(std::ranges::min(New.Lengths) >= 0 && std::ranges::max(New.Lengths) <= Steps,
            "a length that is negative, or beyond the last step");
  C.require(!New.isPacked() || std::ranges::is_sorted(New.Lengths, std::greater()),
            "packed sequences that are not sorted by length");
  if (Padding)
    New.Padding = read({New.Element, {1}, {1}, Padding})[0];
  C.get(Handle) = New;
}

const cudnnRNNStruct &networkOf(Call &C, Settings Handle) {
  C.require(C.get(Handle).Layers > 0, "a descriptor that has not been set");
  return C.get(Handle);
}

size_t weightBytes(const cudnnRNNStruct &Net) {
  return Net.weightCount() * waste::algebra::sizeOf(Net.Element);
}

Tensor weightsOf(Call &C, const cudnnRNNStruct &Net, size_t Size) {
  C.require(Size >= weightBytes(Net), "too little room for the weights");
  return Tensor::packed(Net.Element, {Net.weightCount()});
}

void weightSpaceSize(Call &C, Settings Handle, size_t *Size) {
  C.give(Size, weightBytes(networkOf(C, Handle)));
}

/// The parts are the gates' matrices for the input, those for the state, and the projection.
void findWeights(Call &C, Settings Handle, int Pass, size_t, In Space, int Part, Described OfMatrix,
                 void **Matrix, Described OfBias, void **Bias) {
  const cudnnRNNStruct &Net = networkOf(C, Handle);
  const int64_t Gates = Net.gates(), Row = Part % Gates * Net.Hidden;
  C.require(Pass >= 0 && Pass < Net.passes() && Part >= 0 &&
                Part < 2 * Gates + (Net.Cell == CUDNN_LSTM ? 1 : 0),
            "a layer or part that the network does not have");
  auto Give = [&](Described Layout, void **Address, bool Exists, int64_t At, const Shape &Sizes) {
    if (Layout)
      C.get(Layout) = {Tensor::packed(Net.Element, Exists ? Sizes : Shape())};
    if (Address)
      *Address = Exists ? const_cast<char *>(static_cast<const char *>(Space)) +
                              At * waste::algebra::sizeOf(Net.Element)
                        : nullptr;
  };
  const Network::Parts At = Net.partsOf(Pass);
  const bool IsOfInput = Part < Gates, IsProjection = Part == 2 * Gates;
  const int64_t Width = IsOfInput ? At.Width : Net.Outputs;
  if (IsProjection)
    Give(OfMatrix, Matrix, Net.projects(), At.Projection, {1, Net.Outputs, Net.Hidden});
  else
    Give(OfMatrix, Matrix, true, (IsOfInput ? At.OfInput : At.OfState) + Row * Width,
         {1, Net.Hidden, Width});
  Give(OfBias, Bias, !IsProjection && (IsOfInput ? Net.HasInputBias : Net.HasStateBias),
       (IsOfInput ? At.InputBias : At.StateBias) + Row, {1, Net.Hidden, 1});
}

struct Reserve {
  Tensor Key, Inputs, WeightChange;
};

size_t reserveBytes(const Network &Net, const cudnnRNNDataStruct &X) {
  return (1 + X.paddedCount() + Net.weightCount()) * sizeof(double);
}

void spaceSizes(Call &C, Settings Handle, unsigned Mode, Sequences OfX, size_t *Work,
                size_t *Kept) {
  if (Work)
    *Work = 0;
  if (Kept)
    *Kept = Mode == CUDNN_FWD_MODE_TRAINING ? reserveBytes(networkOf(C, Handle), C.get(OfX)) : 0;
}

/// The descriptors of one call, checked against each other.
struct Job {
  cudnnRNNStruct Net;
  cudnnRNNDataStruct X, Y;

  Job(Call &C, Settings Handle, Sequences OfX, Sequences OfY)
      : Net(networkOf(C, Handle)), X(C.get(OfX)), Y(C.get(OfY)) {
    C.require(X.Width == Net.Inputs && Y.Width == Net.Directions * Net.Outputs &&
                  X.Steps == Y.Steps && X.Lengths == Y.Lengths && X.Order == Y.Order,
              "sequences that do not suit the network, or each other");
    C.require(X.Element == Net.Element && Y.Element == Net.Element, "tensors of different types");
    if (Net.DropoutHandle && Net.Layers > 1)
      Net.Dropout = C.get(Net.DropoutHandle).Rate;
  }

  /// A null address stands for zeros, or for a result that is not wanted.
  Tensor states(Call &C, const char *Name, Described Handle, In Address, Use How,
                bool AreCells = false) const {
    Tensor Wanted = Tensor::packed(
        Net.Element, {Net.passes(), ssize(X.Lengths), AreCells ? Net.Hidden : Net.Outputs});
    if (!Address || (AreCells && Net.Cell != CUDNN_LSTM))
      return Wanted;
    // PyTorch adds axes of size 1.
    Tensor Padded = Wanted;
    Padded.Sizes.resize(std::max(Wanted.Sizes.size(), C.layout(Handle).Sizes.size()), 1);
    C.requireAlike(Padded, C.layout(Handle));
    return C.operand(Name, C.layout(Handle), Address, How);
  }

  Reserve reserve(Call &C, size_t Size, Out Address, Use How) const {
    const auto Count = static_cast<int64_t>(reserveBytes(Net, X) / sizeof(double));
    C.require(Size >= reserveBytes(Net, X), "too little room for the reserve");
    const Tensor All = C.operand("reserveSpace", Tensor::packed(CUDA_R_64F, {Count}), Address, How);
    return {All.narrowed(0, 0, 1), All.narrowed(0, 1, X.paddedCount()),
            All.narrowed(0, 1 + X.paddedCount(), Net.weightCount())};
  }

  Unrolled unroll(const Tensor &Weights, const Tensor &Key) const {
    const bool Drops = Key.Data && Net.Dropout > 0;
    return {Net, read(Weights), X.Lengths, X.Steps,
            Drops ? std::optional(*static_cast<uint64_t *>(Key.Data)) : std::nullopt};
  }
};

Values readOrZeros(const Tensor &From) { return From.Data ? read(From) : Values(From.count()); }

void writeIfWanted(const Tensor &To, const Values &New) {
  if (To.Data)
    write(To, New);
}

void forward(Call &C, Settings Handle, unsigned Mode, const int *, Sequences OfX, In X,
             Sequences OfY, Out Y, Described OfH, In Hx, Out Hy, Described OfC, In Cx, Out Cy,
             size_t WeightSize, In Weights, size_t, Out, size_t ReserveSize, Out Reserved) {
  const Job Asked(C, Handle, OfX, OfY);
  C.require(Mode <= CUDNN_FWD_MODE_TRAINING, "an unknown mode");
  const bool Trains = Mode == CUDNN_FWD_MODE_TRAINING, Drops = Trains && Asked.Net.Dropout > 0;
  C.run([=, X = C.operand("x", Asked.X.rows(), X, Read), Y = C.output("y", Asked.Y.rows(), Y),
         Hx = Asked.states(C, "hx", OfH, Hx, Read), Hy = Asked.states(C, "hy", OfH, Hy, Write),
         Cx = Asked.states(C, "cx", OfC, Cx, Read, true),
         Cy = Asked.states(C, "cy", OfC, Cy, Write, true),
         Weights = C.operand("weightSpace", weightsOf(C, Asked.Net, WeightSize), Weights, Read),
         Kept = Trains ? Asked.reserve(C, ReserveSize, Reserved, Write) : Reserve(),
         Key = Drops ? keyAt(C, C.get(Asked.Net.DropoutHandle).State, Update) : nullptr] {
    const Values Inputs = Asked.X.load(X);
    if (Trains)
      write(Kept.Inputs, Inputs);
    if (Key)
      *static_cast<uint64_t *>(Kept.Key.Data) = *Key = std::mt19937_64(*Key)();
    const Signals Last =
        Asked.unroll(Weights, Kept.Key).forward({Inputs, readOrZeros(Hx), readOrZeros(Cx)});
    Asked.Y.store(Y, Last.Sequences);
    writeIfWanted(Hy, Last.States);
    writeIfWanted(Cy, Last.Cells);
  });
}

void backwardData(Call &C, Settings Handle, const int *, Sequences OfY, In, In Dy, Sequences OfX,
                  Out Dx, Described OfH, In Hx, In Dhy, Out Dhx, Described OfC, In Cx, In Dcy,
                  Out Dcx, size_t WeightSize, In Weights, size_t, Out, size_t ReserveSize,
                  Out Reserved) {
  const Job Asked(C, Handle, OfX, OfY);
  C.run([=, Dy = C.operand("dy", Asked.Y.rows(), Dy, Read), Dx = C.output("dx", Asked.X.rows(), Dx),
         Hx = Asked.states(C, "hx", OfH, Hx, Read), Dhy = Asked.states(C, "dhy", OfH, Dhy, Read),
         Dhx = Asked.states(C, "dhx", OfH, Dhx, Write),
         Cx = Asked.states(C, "cx", OfC, Cx, Read, true),
         Dcy = Asked.states(C, "dcy", OfC, Dcy, Read, true),
         Dcx = Asked.states(C, "dcx", OfC, Dcx, Write, true),
         Weights = C.operand("weightSpace", weightsOf(C, Asked.Net, WeightSize), Weights, Read),
         Kept = Asked.reserve(C, ReserveSize, Reserved, Update)] {
    Unrolled Run = Asked.unroll(Weights, Kept.Key);
    Run.forward({read(Kept.Inputs), readOrZeros(Hx), readOrZeros(Cx)});
    Values WeightChange(Weights.count());
    const Signals First =
        Run.backward({Asked.Y.load(Dy), readOrZeros(Dhy), readOrZeros(Dcy)}, WeightChange);
    Asked.X.store(Dx, First.Sequences);
    writeIfWanted(Dhx, First.States);
    writeIfWanted(Dcx, First.Cells);
    write(Kept.WeightChange, std::move(WeightChange));
  });
}

void backwardWeights(Call &C, Settings Handle, unsigned Mode, const int *, Sequences OfX, In,
                     Described, In, Sequences OfY, In, size_t WeightSize, Out Change, size_t, Out,
                     size_t ReserveSize, Out Reserved) {
  const Job Asked(C, Handle, OfX, OfY);
  if (Mode != CUDNN_WGRAD_MODE_ADD)
    C.unsupported("a mode other than adding");
  C.run([To = C.operand("dweightSpace", weightsOf(C, Asked.Net, WeightSize), Change, Update),
         Kept = Asked.reserve(C, ReserveSize, Reserved, Read)] {
    write(To, read(Kept.WeightChange), {1, 1});
  });
}

} // namespace

WASTE_DNN_DESCRIPTOR(Dropout)
WASTE_DNN(DropoutGetStatesSize, dropoutStateSize)
WASTE_DNN(SetDropoutDescriptor, setDropout)
WASTE_DNN(RestoreDropoutDescriptor, restoreDropout)
WASTE_DNN_DESCRIPTOR(RNN)
WASTE_DNN(SetRNNDescriptor_v8, setNetwork)
WASTE_DNN_DESCRIPTOR(RNNData)
WASTE_DNN(SetRNNDataDescriptor, setSequences)
WASTE_DNN(GetRNNWeightSpaceSize, weightSpaceSize)
WASTE_DNN(GetRNNWeightParams, findWeights)
WASTE_DNN(GetRNNTempSpaceSizes, spaceSizes)
WASTE_DNN(RNNForward, forward)
WASTE_DNN(RNNBackwardData_v8, backwardData)
WASTE_DNN(RNNBackwardWeights_v8, backwardWeights)
