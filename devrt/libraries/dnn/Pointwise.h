// The pointwise operations of the graph API.
#pragma once

#include "devrt/libraries/dnn/Descriptor.h"

namespace waste::dnn {

struct Pointwise {
  std::function<double(double, double)> Apply;
  /// The attributes of the operation that hold its tensors other than x.
  std::optional<AttributeName> Second;
  AttributeName Result;
};

/// Nothing for a mode that we lack.
std::optional<Pointwise> pointwiseOf(const Descriptor &Settings);

} // namespace waste::dnn
