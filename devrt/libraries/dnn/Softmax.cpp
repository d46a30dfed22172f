// Softmax over each image, or over the channels of each pixel.
#include "devrt/libraries/dnn/Softmax.h"

#include "devrt/libraries/dnn/Call.h"

#include <numeric>

using namespace waste::dnn;

Values waste::dnn::logSoftmax(Values Scores) {
  const double Largest = std::ranges::max(Scores);
  double Sum = 0;
  for (const double Each : Scores)
    Sum += std::exp(Each - Largest);
  const double Offset = std::log(Sum);
  for (double &Each : Scores)
    Each = Each - Largest - Offset;
  return Scores;
}

namespace {

Axes fixedAxes(Call &C, unsigned Algorithm, unsigned Mode) {
  C.require(Algorithm <= CUDNN_SOFTMAX_LOG && Mode <= CUDNN_SOFTMAX_MODE_CHANNEL,
            "an unknown algorithm or mode");
  return Mode == CUDNN_SOFTMAX_MODE_INSTANCE ? 0b1 : ~0b10U;
}

void forward(Call &C, unsigned Algorithm, unsigned Mode, In Alpha, Described OfX, In X, In Beta,
             Described OfY, Out Y) {
  C.requireAlike(C.layout(OfX), C.layout(OfY));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY));
  C.run([=, Fixed = fixedAxes(C, Algorithm, Mode), X = C.input("x", OfX, X),
         Y = C.output("y", C.layout(OfY), Y, How)] {
    forEachSlice(X, Fixed, [&](int64_t Index) {
      Values Shares = logSoftmax(read(X.slice(Fixed, Index)));
      if (Algorithm != CUDNN_SOFTMAX_LOG)
        for (double &Each : Shares)
          Each = std::exp(Each);
      write(Y.slice(Fixed, Index), std::move(Shares), How);
    });
  });
}

void backward(Call &C, unsigned Algorithm, unsigned Mode, In Alpha, Described OfY, In Y,
              Described OfDy, In Dy, In Beta, Described OfDx, Out Dx) {
  C.requireAlike(C.layout(OfY), C.layout(OfDx));
  C.requireAlike(C.layout(OfDy), C.layout(OfDx));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfDx));
  C.run([=, Fixed = fixedAxes(C, Algorithm, Mode), Y = C.input("y", OfY, Y),
         Dy = C.input("dy", OfDy, Dy), Dx = C.output("dx", C.layout(OfDx), Dx, How)] {
    forEachSlice(Y, Fixed, [&](int64_t Index) {
      const bool IsLog = Algorithm == CUDNN_SOFTMAX_LOG;
      const Values Shares = read(Y.slice(Fixed, Index));
      Values Change = read(Dy.slice(Fixed, Index));
      const double Sum =
          IsLog ? std::reduce(Change.begin(), Change.end())
                : std::transform_reduce(Change.begin(), Change.end(), Shares.begin(), 0.0);
      for (size_t I = 0; I < Change.size(); ++I)
        Change[I] = IsLog ? Change[I] - std::exp(Shares[I]) * Sum : Shares[I] * (Change[I] - Sum);
      write(Dx.slice(Fixed, Index), std::move(Change), How);
    });
  });
}

} // namespace

WASTE_DNN(SoftmaxForward, forward)
WASTE_DNN(SoftmaxBackward, backward)
