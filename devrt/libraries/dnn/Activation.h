// The functions that follow a layer, and their derivatives.
#pragma once

#include "devrt/libraries/dnn/Call.h"

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnActivationStruct {
  cudnnActivationMode_t Mode = CUDNN_ACTIVATION_SIGMOID;
  cudnnNanPropagation_t Nans = CUDNN_NOT_PROPAGATE_NAN;
  double Coefficient = 0, SwishBeta = 1;

  double apply(double X) const;
  double slope(double X, double Y) const;
};

namespace waste::dnn {

inline double sigmoid(double X) { return 1 / (1 + std::exp(-X)); }

} // namespace waste::dnn
