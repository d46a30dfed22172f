// A batch of transforms in any number of dimensions, between two layouts in memory.
#pragma once

#include "devrt/libraries/fft/LineTransform.h"
#include "headers/cufft.h"

#include <cstdint>

namespace waste::libraries::fft {

/// The elements from one entry to the next: for the batch, then for each axis, the innermost last.
using Strides = std::vector<uint64_t>;

/// The input or the output of a transform.
struct Side {
  bool IsReal;
  std::vector<uint64_t> Counts; ///< In the order of Strides.
  Strides Apart, InPlace; ///< Rows of real numbers are padded if they are transformed in place.

  const Strides &strides(bool IsInPlace) const { return IsInPlace ? InPlace : Apart; }
  /// From the first number to the last, counting a complex one as two.
  uint64_t span(bool IsInPlace) const;
};

class Transform {
public:
  /// Lengths has one entry an axis.
  Transform(cufftType Type, const std::vector<uint64_t> &Lengths, Side Input, Side Output);

  bool isDouble() const { return Type >= CUFFT_Z2Z; }

  /// Takes real memory, whose numbers are floats or doubles.
  void run(const void *From, void *To, bool IsInPlace, bool IsInverse) const;

  const cufftType Type;
  const Side Input, Output;

private:
  template <class Real>
  void runAs(const Real *From, Real *To, bool IsInPlace, bool IsInverse) const;

  std::vector<LineTransform> Axes;
};

} // namespace waste::libraries::fft
