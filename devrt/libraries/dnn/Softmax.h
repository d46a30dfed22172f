#pragma once

#include "devrt/libraries/dnn/Tensor.h"

namespace waste::dnn {

/// The logarithms of the softmax.
Values logSoftmax(Values Scores);

} // namespace waste::dnn
