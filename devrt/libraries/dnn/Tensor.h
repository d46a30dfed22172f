// Tensors in memory, and their numbers as doubles, in which all but convolutions are computed.
#pragma once

#include "devrt/libraries/algebra/Numbers.h"

#include <functional>
#include <utility>
#include <vector>

namespace waste::dnn {

using algebra::Type;
using Shape = std::vector<int64_t>;
using Values = std::vector<double>;
/// A bit for each axis, the outermost lowest.
using Axes = unsigned;

int64_t countOf(const Shape &Sizes);

struct Tensor {
  Type Element = CUDA_R_32F;
  Shape Sizes, Strides;
  void *Data = nullptr;

  /// With the last axis innermost, or else the second.
  static Tensor packed(Type Element, const Shape &Sizes, bool HasChannelsLast = false);

  int64_t count() const { return countOf(Sizes); }
  /// In elements, from the first to the last.
  int64_t span() const;
  bool isPacked(bool HasChannelsLast) const;
  /// Repeated along its axes of size 1.
  Tensor broadcastTo(const Shape &Larger) const;
  bool broadcastsTo(const Shape &Larger) const;
  /// Along an axis, from First on.
  Tensor narrowed(size_t Axis, int64_t First, int64_t Count) const;

  /// A slice has one position along each of the Fixed axes, whose size is then 1.
  int64_t sliceCount(Axes Fixed) const;
  Tensor slice(Axes Fixed, int64_t Index) const;
};

/// A packed tensor with memory of its own.
class OwnTensor : public Tensor {
public:
  OwnTensor(Type Element, const Shape &Sizes, bool HasChannelsLast = false);

private:
  std::shared_ptr<char[]> Room;
};

/// A result is Alpha times what was computed, plus Beta times what was there, unless Beta is 0.
struct Blend {
  double Alpha = 1, Beta = 0;

  bool replaces() const { return Alpha == 1 && Beta == 0; }
};

/// Of equal sizes. One of their types must be float or double, unless they are the same.
void copy(const Tensor &To, const Tensor &From);
Values read(const Tensor &From);
void write(const Tensor &To, Values New, Blend How = {});

/// Calls Body with the index of each slice, on all threads if there is enough to do.
void forEachSlice(const Tensor &Whole, Axes Fixed, const std::function<void(int64_t)> &Body);

/// Sets each element from those of up to three operands, which are broadcast. With no function, it
/// is the first.
using Elementwise = std::function<double(double, double, double)>;
void map(const Tensor &To, const std::vector<Tensor> &Operands, const Elementwise &Function,
         Blend How = {});

/// Sum += op(Left) op(Right), for packed rows. Sum is Rows x Columns.
void multiplyAdd(double *Sum, const double *Left, bool TransposesLeft, const double *Right,
                 bool TransposesRight, int64_t Rows, int64_t Columns, int64_t Depth);

} // namespace waste::dnn
