// A window that slides over the spatial axes of an image, for convolutions and for pooling.
#pragma once

#include "devrt/libraries/dnn/Tensor.h"

#include <compare>

namespace waste::dnn {

/// The batch and the channels come before the spatial axes.
constexpr size_t FirstSpatialAxis = 2;

inline Shape spatialSizes(const Tensor &Image) {
  return {Image.Sizes.begin() + FirstSpatialAxis, Image.Sizes.end()};
}

struct Window {
  Shape Sizes, Strides, Dilations, PaddingBefore, PaddingAfter;

  /// How many places it has along each axis of Image: 0 if it does not fit.
  Shape placesIn(const Shape &Image) const;
  /// For each tap and then each place, the pixel of Image under it, or -1 in the padding.
  std::vector<int64_t> pixelsIn(const Shape &Image, const Shape &Places) const;

  auto operator<=>(const Window &) const = default;
};

} // namespace waste::dnn
