// Recurrent networks: plain, LSTM and GRU. A *pass* is one direction of one layer.
#pragma once

#include "devrt/libraries/dnn/Tensor.h"
#include "headers/cudnn.h"

#include <optional>

namespace waste::dnn {

struct Network {
  cudnnRNNMode_t Cell = CUDNN_RNN_RELU;
  bool HasInputBias = false, HasStateBias = false;
  int64_t Directions = 1, Layers = 0, Inputs = 0, Hidden = 0;
  int64_t Outputs = 0; ///< Of a pass. An LSTM that has fewer than Hidden projects them.
  double Dropout = 0;  ///< Between layers, in training.

  /// Where a pass has its parts among the weights. As on a GPU, all matrices precede all biases.
  struct Parts {
    int64_t Width, OfInput, OfState, Projection, InputBias, StateBias;
  };

  int64_t gates() const { return Cell == CUDNN_LSTM ? 4 : Cell == CUDNN_GRU ? 3 : 1; }
  int64_t passes() const { return Layers * Directions; }
  bool projects() const { return Outputs != Hidden; }
  Parts partsOf(int64_t Pass) const;
  int64_t weightCount() const { return partsOf(passes()).InputBias; }
};

/// The sequences are [step][item][feature], and the states [pass][item][feature].
struct Signals {
  Values Sequences, States, Cells;
};

/// A run over a batch, which keeps what its gradients need.
class Unrolled {
public:
  /// There is dropout if there is a key for its choices.
  Unrolled(const Network &Net, Values Weights, std::vector<int> Lengths, int64_t Steps,
           std::optional<uint64_t> DropoutKey);

  /// From the inputs and first states to the outputs and last states.
  Signals forward(Signals Given);
  /// The other way, for gradients. It adds those of the weights to WeightChange.
  Signals backward(Signals Change, Values &WeightChange) const;

private:
  /// For each step and item.
  struct Trace {
    Values Inputs, Gates, FromState, States, Cells, Unprojected;
  };

  int64_t timeOf(int64_t Pass, int64_t Turn) const;
  void drop(Values &Sequences, int64_t Layer) const;
  void advanceCell(double *Gates, const double *FromState, const double *State, double *Cell,
                   double *Result) const;
  void reverseCell(const Trace &Kept, int64_t Row, const double *Change, double *ToGates,
                   double *ToFromState, double *ToState, double *ToCell) const;
  void forwardPass(int64_t Pass, Signals &Current, Values &Outputs);
  void backwardPass(int64_t Pass, Signals &Change, Values &ToInputs, Values &WeightChange) const;

  Network Net;
  Values Weights;
  std::vector<int> Lengths;
  int64_t Steps, Batch;
  std::optional<uint64_t> DropoutKey;
  std::vector<Trace> Traces;
};

} // namespace waste::dnn
