// The inputs' share of the gates is one product for all steps, and the state's is one at each step.
// An item whose sequence does not reach a step keeps its state there.
#include "devrt/libraries/dnn/Recurrent.h"

#include "devrt/libraries/dnn/Activation.h"

#include <random>

namespace waste::dnn {
namespace {

void addToRows(double *Rows, int64_t Count, const double *Bias, int64_t Width) {
  for (int64_t I = 0; I < Count * Width; ++I)
    Rows[I] += Bias[I % Width];
}

void addRows(double *Sum, const Values &Rows, int64_t Width) {
  for (size_t I = 0; I < Rows.size(); ++I)
    Sum[I % Width] += Rows[I];
}

} // namespace

Network::Parts Network::partsOf(int64_t Pass) const {
  const int64_t Rows = gates() * Hidden;
  auto WidthOf = [&](int64_t Each) { return Each < Directions ? Inputs : Directions * Outputs; };
  auto MatricesBefore = [&](int64_t End) {
    int64_t Count = 0;
    for (int64_t Each = 0; Each < End; ++Each)
      Count += Rows * (WidthOf(Each) + Outputs) + (projects() ? Outputs * Hidden : 0);
    return Count;
  };
  const int64_t First = MatricesBefore(Pass), Width = WidthOf(Pass),
                Biases = MatricesBefore(passes()) +
                         Pass * Rows * (int{HasInputBias} + int{HasStateBias});
  return {Width,
          First,
          First + Rows * Width,
          First + Rows * (Width + Outputs),
          Biases,
          Biases + (HasInputBias ? Rows : 0)};
}

Unrolled::Unrolled(const Network &Net, Values Weights, std::vector<int> Lengths, int64_t Steps,
                   std::optional<uint64_t> DropoutKey)
    : Net(Net), Weights(std::move(Weights)), Lengths(std::move(Lengths)), Steps(Steps),
      Batch(ssize(this->Lengths)), DropoutKey(DropoutKey), Traces(Net.passes()) {}

int64_t Unrolled::timeOf(int64_t Pass, int64_t Turn) const {
  return Pass % Net.Directions == 0 ? Turn : Steps - 1 - Turn;
}

void Unrolled::drop(Values &Sequences, int64_t Layer) const {
  if (!DropoutKey || Layer == 0)
    return;
  std::mt19937_64 Source(*DropoutKey + Layer);
  for (double &Each : Sequences)
    Each = double(Source() >> 11) * 0x1p-53 < Net.Dropout ? 0 : Each / (1 - Net.Dropout);
}

/// Gates comes with the inputs' share, and is left with the activations.
void Unrolled::advanceCell(double *Gates, const double *FromState, const double *State,
                           double *Cell, double *Result) const {
  const int64_t Size = Net.Hidden;
  for (int64_t I = 0; I < Size; ++I) {
    auto Gate = [&](int64_t Which) -> double & { return Gates[Which * Size + I]; };
    auto Sum = [&](int64_t Which) { return Gate(Which) + FromState[Which * Size + I]; };
    if (Net.Cell == CUDNN_LSTM) {
      for (const int Which : {0, 1, 3})
        Gate(Which) = sigmoid(Sum(Which));
      Gate(2) = std::tanh(Sum(2));
      Cell[I] = Gate(1) * Cell[I] + Gate(0) * Gate(2);
      Result[I] = Gate(3) * std::tanh(Cell[I]);
    } else if (Net.Cell == CUDNN_GRU) {
      for (const int Which : {0, 1})
        Gate(Which) = sigmoid(Sum(Which));
      Gate(2) = std::tanh(Gate(2) + Gate(0) * FromState[2 * Size + I]);
      Result[I] = (1 - Gate(1)) * Gate(2) + Gate(1) * State[I];
    } else {
      Result[I] = Gate(0) = Net.Cell == CUDNN_RNN_TANH ? std::tanh(Sum(0)) : std::max(Sum(0), 0.0);
    }
  }
}

/// ToState gets only what does not go through the state's matrix. ToCell is updated.
void Unrolled::reverseCell(const Trace &Kept, int64_t Row, const double *Change, double *ToGates,
                           double *ToFromState, double *ToState, double *ToCell) const {
  const int64_t Size = Net.Hidden, First = Row * Net.gates() * Size;
  std::fill_n(ToState, Net.Outputs, 0);
  for (int64_t I = 0; I < Size; ++I) {
    auto Gate = [&](int64_t Which) { return Kept.Gates[First + Which * Size + I]; };
    auto Set = [&](int64_t Which, double Value) {
      ToGates[Which * Size + I] = ToFromState[Which * Size + I] = Value;
    };
    auto SetLogistic = [&](int64_t Which, double Value) {
      Set(Which, Value * Gate(Which) * (1 - Gate(Which)));
    };
    if (Net.Cell == CUDNN_LSTM) {
      const double Old = Kept.Cells[Row * Size + I],
                   Squashed = std::tanh(Gate(1) * Old + Gate(0) * Gate(2)),
                   ToNew = ToCell[I] + Change[I] * Gate(3) * (1 - Squashed * Squashed);
      SetLogistic(0, ToNew * Gate(2));
      SetLogistic(1, ToNew * Old);
      Set(2, ToNew * Gate(0) * (1 - Gate(2) * Gate(2)));
      SetLogistic(3, Change[I] * Squashed);
      ToCell[I] = ToNew * Gate(1);
    } else if (Net.Cell == CUDNN_GRU) {
      const double ToNew = Change[I] * (1 - Gate(1)) * (1 - Gate(2) * Gate(2));
      SetLogistic(0, ToNew * Kept.FromState[First + 2 * Size + I]);
      SetLogistic(1, Change[I] * (Kept.States[Row * Size + I] - Gate(2)));
      Set(2, ToNew);
      ToFromState[2 * Size + I] *= Gate(0);
      ToState[I] = Change[I] * Gate(1);
    } else {
      Set(0, Change[I] * (Net.Cell == CUDNN_RNN_TANH ? 1 - Gate(0) * Gate(0) : Gate(0) > 0));
    }
  }
}

void Unrolled::forwardPass(int64_t Pass, Signals &Current, Values &Outputs) {
  const Network::Parts At = Net.partsOf(Pass);
  const int64_t Rows = Steps * Batch, Wide = Net.gates() * Net.Hidden, Size = Net.Outputs;
  Trace &Kept = Traces[Pass];
  Kept = {Current.Sequences,   Values(Rows * Wide),       Values(Rows * Wide),
          Values(Rows * Size), Values(Rows * Net.Hidden), Values(Rows * Net.Hidden)};
  multiplyAdd(Kept.Gates.data(), Kept.Inputs.data(), false, &Weights[At.OfInput], true, Rows, Wide,
              At.Width);
  if (Net.HasInputBias)
    addToRows(Kept.Gates.data(), Rows, &Weights[At.InputBias], Wide);
  if (Net.HasStateBias)
    addToRows(Kept.FromState.data(), Rows, &Weights[At.StateBias], Wide);

  double *States = &Current.States[Pass * Batch * Size],
         *Cells = &Current.Cells[Pass * Batch * Net.Hidden];
  for (int64_t Turn = 0; Turn < Steps; ++Turn) {
    const int64_t Time = timeOf(Pass, Turn), First = Time * Batch;
    std::copy_n(States, Batch * Size, &Kept.States[First * Size]);
    std::copy_n(Cells, Batch * Net.Hidden, &Kept.Cells[First * Net.Hidden]);
    multiplyAdd(&Kept.FromState[First * Wide], States, false, &Weights[At.OfState], true, Batch,
                Wide, Size);
    for (int64_t Item = 0, Row = First; Item < Batch; ++Item, ++Row) {
      if (Time >= Lengths[Item])
        continue;
      double *State = States + Item * Size, *Result = &Kept.Unprojected[Row * Net.Hidden];
      advanceCell(&Kept.Gates[Row * Wide], &Kept.FromState[Row * Wide], State,
                  Cells + Item * Net.Hidden, Result);
      if (Net.projects()) {
        std::fill_n(State, Size, 0);
        multiplyAdd(State, Result, false, &Weights[At.Projection], true, 1, Size, Net.Hidden);
      } else {
        std::copy_n(Result, Size, State);
      }
      std::copy_n(State, Size, &Outputs[(Row * Net.Directions + Pass % Net.Directions) * Size]);
    }
  }
}

void Unrolled::backwardPass(int64_t Pass, Signals &Change, Values &ToInputs,
                            Values &WeightChange) const {
  const Network::Parts At = Net.partsOf(Pass);
  const int64_t Rows = Steps * Batch, Wide = Net.gates() * Net.Hidden, Size = Net.Outputs;
  const Trace &Kept = Traces[Pass];
  Values ToGates(Rows * Wide), ToFromState(Rows * Wide), ToOutputs(Rows * Size),
      ToResult(Net.Hidden);
  double *ToStates = &Change.States[Pass * Batch * Size],
         *ToCells = &Change.Cells[Pass * Batch * Net.Hidden];
  for (int64_t Turn = Steps; Turn-- > 0;) {
    const int64_t Time = timeOf(Pass, Turn), First = Time * Batch;
    for (int64_t Item = 0, Row = First; Item < Batch; ++Item, ++Row) {
      if (Time >= Lengths[Item])
        continue;
      double *ToState = ToStates + Item * Size, *ToOutput = &ToOutputs[Row * Size];
      std::transform(ToState, ToState + Size,
                     &Change.Sequences[(Row * Net.Directions + Pass % Net.Directions) * Size],
                     ToOutput, std::plus());
      if (Net.projects()) {
        std::ranges::fill(ToResult, 0);
        multiplyAdd(ToResult.data(), ToOutput, false, &Weights[At.Projection], false, 1, Net.Hidden,
                    Size);
      }
      reverseCell(Kept, Row, Net.projects() ? ToResult.data() : ToOutput, &ToGates[Row * Wide],
                  &ToFromState[Row * Wide], ToState, ToCells + Item * Net.Hidden);
    }
    multiplyAdd(ToStates, &ToFromState[First * Wide], false, &Weights[At.OfState], false, Batch,
                Size, Wide);
  }
  multiplyAdd(ToInputs.data(), ToGates.data(), false, &Weights[At.OfInput], false, Rows, At.Width,
              Wide);
  multiplyAdd(&WeightChange[At.OfInput], ToGates.data(), true, Kept.Inputs.data(), false, Wide,
              At.Width, Rows);
  multiplyAdd(&WeightChange[At.OfState], ToFromState.data(), true, Kept.States.data(), false, Wide,
              Size, Rows);
  if (Net.projects())
    multiplyAdd(&WeightChange[At.Projection], ToOutputs.data(), true, Kept.Unprojected.data(),
                false, Size, Net.Hidden, Rows);
  if (Net.HasInputBias)
    addRows(&WeightChange[At.InputBias], ToGates, Wide);
  if (Net.HasStateBias)
    addRows(&WeightChange[At.StateBias], ToFromState, Wide);
}

Signals Unrolled::forward(Signals Given) {
  for (int64_t Layer = 0; Layer < Net.Layers; ++Layer) {
    drop(Given.Sequences, Layer);
    Values Outputs(Steps * Batch * Net.Directions * Net.Outputs);
    for (int64_t Direction = 0; Direction < Net.Directions; ++Direction)
      forwardPass(Layer * Net.Directions + Direction, Given, Outputs);
    Given.Sequences = std::move(Outputs);
  }
  return Given;
}

Signals Unrolled::backward(Signals Change, Values &WeightChange) const {
  for (int64_t Layer = Net.Layers; Layer-- > 0;) {
    Values ToInputs(Traces[Layer * Net.Directions].Inputs.size());
    for (int64_t Direction = 0; Direction < Net.Directions; ++Direction)
      backwardPass(Layer * Net.Directions + Direction, Change, ToInputs, WeightChange);
    drop(ToInputs, Layer);
    Change.Sequences = std::move(ToInputs);
  }
  return Change;
}

} // namespace waste::dnn
