// A convolution of images X with filters W that gives images Y, and its two gradients.
#pragma once

#include "devrt/libraries/dnn/Window.h"

namespace waste::dnn {

class Call;

/// The places of the tensors in Operands.
enum Role : uint8_t { Images, Filters, Results };
using Operands = std::array<Tensor, 3>;

struct Convolution {
  Window Taps;
  bool FlipsFilters = false;
  /// The one that is computed from the other two, which for a gradient is not the last.
  Role Target = Results;

  /// Checks the tensors against each other, and takes the window's size from the filters.
  void fit(const Call &C, const Operands &Given);
  void run(Operands Given, Blend How) const;
};

inline int64_t groupsOf(const Operands &Given) {
  return Given[Images].Sizes[1] / Given[Filters].Sizes[1];
}

/// In a plug-in. The tensors are packed floats. False if oneDNN refuses.
extern "C" [[gnu::visibility("default")]] bool
wasteConvolveWithOneDnn(const Window &Taps, Role Target, const Operands &Given, int Threads);

} // namespace waste::dnn
