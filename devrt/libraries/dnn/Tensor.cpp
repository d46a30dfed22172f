#include "devrt/libraries/dnn/Tensor.h"

#include "devrt/libraries/algebra/Fortran.h"

#include <algorithm>
#include <numeric>

WASTE_FORTRAN(Gemm, gemm)

namespace waste::dnn {
namespace {

/// Below this many elements, threads cost more than they save.
constexpr int64_t ParallelSize = 1 << 14;

Tensor viewOf(Values &Numbers, const Shape &Sizes) {
  Tensor View = Tensor::packed(CUDA_R_64F, Sizes);
  View.Data = Numbers.data();
  return View;
}

void *moved(const Tensor &Within, int64_t Elements) {
  return static_cast<char *>(Within.Data) + Elements * int64_t(algebra::sizeOf(Within.Element));
}

/// The outer axes whose slices are small enough to stay in the cache.
Axes outerAxes(const Shape &Sizes) {
  Axes Outer = 0;
  for (int64_t Axis = 0, Rest = countOf(Sizes); Rest > ParallelSize && Axis + 1 < ssize(Sizes);
       Rest /= Sizes[Axis++])
    Outer |= 1U << Axis;
  return Outer;
}

} // namespace

int64_t countOf(const Shape &Sizes) {
  return std::reduce(Sizes.begin(), Sizes.end(), int64_t{1}, std::multiplies());
}

Tensor Tensor::packed(Type Element, const Shape &Sizes, bool HasChannelsLast) {
  Shape Strides(Sizes.size(), 1);
  HasChannelsLast &= Sizes.size() > 1;
  int64_t Step = HasChannelsLast ? Sizes[1] : 1;
  for (size_t Axis = Sizes.size(); Axis-- > 0;)
    if (Axis != 1 || !HasChannelsLast)
      Strides[Axis] = std::exchange(Step, Step * Sizes[Axis]);
  return {Element, Sizes, Strides};
}

int64_t Tensor::span() const {
  int64_t Elements = 1;
  for (size_t Axis = 0; Axis < Sizes.size(); ++Axis)
    Elements += (Sizes[Axis] - 1) * Strides[Axis];
  return Elements;
}

bool Tensor::isPacked(bool HasChannelsLast) const {
  const Shape Wanted = packed(Element, Sizes, HasChannelsLast).Strides;
  for (size_t Axis = 0; Axis < Sizes.size(); ++Axis)
    if (Sizes[Axis] != 1 && Strides[Axis] != Wanted[Axis])
      return false;
  return true;
}

bool Tensor::broadcastsTo(const Shape &Larger) const {
  return std::ranges::equal(Sizes, Larger,
                            [](int64_t Own, int64_t Other) { return Own == 1 || Own == Other; });
}

Tensor Tensor::broadcastTo(const Shape &Larger) const {
  Tensor Repeated{Element, Larger, Strides, Data};
  for (size_t Axis = 0; Axis < Sizes.size(); ++Axis)
    if (Sizes[Axis] == 1)
      Repeated.Strides[Axis] = 0;
  return Repeated;
}

Tensor Tensor::narrowed(size_t Axis, int64_t First, int64_t Count) const {
  Tensor Part{Element, Sizes, Strides, moved(*this, First * Strides[Axis])};
  Part.Sizes[Axis] = Count;
  return Part;
}

int64_t Tensor::sliceCount(Axes Fixed) const {
  int64_t Count = 1;
  for (size_t Axis = 0; Axis < Sizes.size(); ++Axis)
    Count *= (Fixed >> Axis & 1) != 0 ? Sizes[Axis] : 1;
  return Count;
}

Tensor Tensor::slice(Axes Fixed, int64_t Index) const {
  Tensor Part = *this;
  for (size_t Axis = Sizes.size(); Axis-- > 0;)
    if ((Fixed >> Axis & 1) != 0) {
      Part.Data = moved(Part, Index % Sizes[Axis] * Strides[Axis]);
      Index /= std::exchange(Part.Sizes[Axis], 1);
    }
  return Part;
}

OwnTensor::OwnTensor(Type Element, const Shape &Sizes, bool HasChannelsLast)
    : Tensor(packed(Element, Sizes, HasChannelsLast)),
      Room(new char[count() * algebra::sizeOf(Element)]) {
  Data = Room.get();
}

void copy(const Tensor &To, const Tensor &From) {
  // The innermost axes make one line, as far as both tensors go on evenly.
  int64_t Length = 1, ToStep = 1, FromStep = 1;
  size_t Outer = To.Sizes.size();
  for (; Outer > 0; Length *= To.Sizes[--Outer]) {
    const int64_t ToNext = To.Strides[Outer - 1], FromNext = From.Strides[Outer - 1];
    if (Length == 1)
      std::tie(ToStep, FromStep) = std::pair(ToNext, FromNext);
    else if (To.Sizes[Outer - 1] != 1 &&
             (ToNext != ToStep * Length || FromNext != FromStep * Length))
      break;
  }
  for (int64_t Line = 0, Lines = To.count() / Length; Line < Lines; ++Line) {
    int64_t ToAt = 0, FromAt = 0, Rest = Line;
    for (size_t Axis = Outer; Axis-- > 0; Rest /= To.Sizes[Axis]) {
      ToAt += Rest % To.Sizes[Axis] * To.Strides[Axis];
      FromAt += Rest % To.Sizes[Axis] * From.Strides[Axis];
    }
    algebra::convert({moved(To, ToAt), To.Element, ToStep},
                     {moved(From, FromAt), From.Element, FromStep}, Length);
  }
}

Values read(const Tensor &From) {
  Values Numbers(From.count());
  copy(viewOf(Numbers, From.Sizes), From);
  return Numbers;
}

void write(const Tensor &To, Values New, Blend How) {
  if (!How.replaces()) {
    const Values Old = How.Beta == 0 ? Values(New.size()) : read(To);
    for (size_t I = 0; I < New.size(); ++I)
      New[I] = How.Alpha * New[I] + How.Beta * Old[I];
  }
  copy(To, viewOf(New, To.Sizes));
}

void forEachSlice(const Tensor &Whole, Axes Fixed, const std::function<void(int64_t)> &Body) {
  const int64_t Count = Whole.sliceCount(Fixed);
#pragma omp parallel for if (Count > 1 && Whole.count() >= ParallelSize)
  for (int64_t Index = 0; Index < Count; ++Index)
    Body(Index);
}

void map(const Tensor &To, const std::vector<Tensor> &Operands, const Elementwise &Function,
         Blend How) {
  const Axes Outer = outerAxes(To.Sizes);
  forEachSlice(To, Outer, [&](int64_t Index) {
    const Tensor Part = To.slice(Outer, Index);
    std::array<Values, 3> Given;
    for (size_t I = 0; I < Given.size(); ++I)
      Given[I] = I < Operands.size() ? read(Operands[I].broadcastTo(To.Sizes).slice(Outer, Index))
                                     : Values(Part.count());
    for (size_t I = 0; Function && I < Given[0].size(); ++I)
      Given[0][I] = Function(Given[0][I], Given[1][I], Given[2][I]);
    write(Part, std::move(Given[0]), How);
  });
}

void multiplyAdd(double *Sum, const double *Left, bool TransposesLeft, const double *Right,
                 bool TransposesRight, int64_t Rows, int64_t Columns, int64_t Depth) {
  // Fortran sees each matrix transposed.
  const algebra::Argument One = algebra::Argument::number(1, CUDA_R_64F);
  fortran::Gemm(CUDA_R_64F,
                {TransposesRight ? 'T' : 'N', TransposesLeft ? 'T' : 'N', int(Columns), int(Rows),
                 int(Depth), One, Right, int(TransposesRight ? Depth : Columns), Left,
                 int(TransposesLeft ? Rows : Depth), One, Sum, int(Columns)});
}

} // namespace waste::dnn
