// Maxima and averages under a window, a plane of one channel at a time.
#include "devrt/libraries/dnn/Call.h"
#include "devrt/libraries/dnn/Window.h"

using namespace waste::dnn;

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnPoolingStruct {
  cudnnPoolingMode_t Mode = CUDNN_POOLING_MAX;
  cudnnNanPropagation_t Nans = CUDNN_NOT_PROPAGATE_NAN;
  Window Taps;
};

namespace {

using Settings = cudnnPoolingDescriptor_t;
constexpr Axes Planes = 0b11;

class Pooling {
public:
  Pooling(const cudnnPoolingStruct &Asked, const Tensor &X, const Tensor &Y)
      : Places(countOf(spatialSizes(Y))), Asked(Asked),
        Pixels(Asked.Taps.pixelsIn(spatialSizes(X), spatialSizes(Y))) {}

  /// Calls Visit with each pixel that counts for a place, and its weight. The first maximum wins.
  void forEachPixel(const Values &Image, int64_t Place, auto Visit) const {
    int64_t Best = -1, Inside = 0;
    for (size_t At = Place; At < Pixels.size(); At += Places)
      if (const int64_t Pixel = Pixels[At]; Pixel >= 0) {
        ++Inside;
        if (Best < 0 || Image[Pixel] > Image[Best] ||
            std::isnan(Image[Asked.Nans == CUDNN_PROPAGATE_NAN ? Pixel : Best]))
          Best = Pixel;
      }
    if (Asked.Mode == CUDNN_POOLING_MAX || Asked.Mode == CUDNN_POOLING_MAX_DETERMINISTIC)
      return Best < 0 ? void() : Visit(Best, 1.0);
    const bool CountsPadding = Asked.Mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
    const double Weight = 1 / double(CountsPadding ? ssize(Pixels) / Places : Inside);
    for (size_t At = Place; At < Pixels.size(); At += Places)
      if (Pixels[At] >= 0)
        Visit(Pixels[At], Weight);
  }

  const int64_t Places;

private:
  const cudnnPoolingStruct &Asked;
  std::vector<int64_t> Pixels;
};

void set(Call &C, Settings Handle, cudnnPoolingMode_t Mode, cudnnNanPropagation_t Nans, int Rank,
         const int *Sizes, const int *Padding, const int *Strides) {
  C.require(unsigned{Mode} <= CUDNN_POOLING_MAX_DETERMINISTIC && unsigned{Nans} <= 1,
            "an unknown mode");
  C.require(Rank > 0 && Sizes && Padding && Strides, "no dimensions");
  for (int Axis = 0; Axis < Rank; ++Axis)
    C.require(Padding[Axis] >= 0 && Strides[Axis] > 0 && Sizes[Axis] > 0,
              "negative padding, or a stride or window that is not positive");
  auto List = [&](const int *First) { return Shape(First, First + Rank); };
  C.get(Handle) = {
      Mode, Nans, {List(Sizes), List(Strides), Shape(Rank, 1), List(Padding), List(Padding)}};
}

Shape placesIn(Call &C, Settings Handle, const Tensor &X) {
  const Window &Taps = C.get(Handle).Taps;
  C.require(X.Sizes.size() == FirstSpatialAxis + Taps.Sizes.size(),
            "tensors with another number of dimensions than the window");
  return Taps.placesIn(spatialSizes(X));
}

void outputSizes(Call &C, Settings Handle, Described OfX, int Rank, int *Sizes) {
  const Tensor &X = C.layout(OfX);
  C.require(Sizes && Rank == ssize(X.Sizes), "no room for the sizes");
  std::ranges::copy(placesIn(C, Handle, X), Sizes + FirstSpatialAxis);
  std::copy_n(X.Sizes.begin(), FirstSpatialAxis, Sizes);
}

/// The output decides how many places there are, which is how programs round its size up.
void check(Call &C, Settings Handle, const Tensor &X, const Tensor &Y) {
  placesIn(C, Handle, X);
  placesIn(C, Handle, Y);
  C.requireAlike(X.slice(~Planes, 0), Y.slice(~Planes, 0));
}

void forward(Call &C, Settings Handle, In Alpha, Described OfX, In X, In Beta, Described OfY,
             Out Y) {
  check(C, Handle, C.layout(OfX), C.layout(OfY));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfY));
  C.run([How, Asked = C.get(Handle), X = C.input("x", OfX, X),
         Y = C.output("y", C.layout(OfY), Y, How)] {
    const Pooling Pool(Asked, X, Y);
    forEachSlice(X, Planes, [&](int64_t Index) {
      const Values Image = read(X.slice(Planes, Index));
      Values Pooled(Pool.Places);
      for (int64_t Place = 0; Place < Pool.Places; ++Place)
        Pool.forEachPixel(Image, Place, [&](int64_t Pixel, double Weight) {
          Pooled[Place] += Weight * Image[Pixel];
        });
      write(Y.slice(Planes, Index), std::move(Pooled), How);
    });
  });
}

void backward(Call &C, Settings Handle, In Alpha, Described, In, Described OfDy, In Dy,
              Described OfX, In X, In Beta, Described OfDx, Out Dx) {
  check(C, Handle, C.layout(OfDx), C.layout(OfDy));
  const cudnnPoolingStruct Asked = C.get(Handle);
  const bool NeedsImages =
      Asked.Mode == CUDNN_POOLING_MAX || Asked.Mode == CUDNN_POOLING_MAX_DETERMINISTIC;
  if (NeedsImages)
    C.requireAlike(C.layout(OfX), C.layout(OfDx));
  const Blend How = C.blend(Alpha, Beta, C.layout(OfDx));
  C.run([=, X = NeedsImages ? C.input("x", OfX, X) : Tensor(), Dy = C.input("dy", OfDy, Dy),
         Dx = C.output("dx", C.layout(OfDx), Dx, How)] {
    const Pooling Pool(Asked, Dx, Dy);
    forEachSlice(Dx, Planes, [&](int64_t Index) {
      Values Spread(countOf(spatialSizes(Dx)));
      const Values Image = NeedsImages ? read(X.slice(Planes, Index)) : Spread,
                   Change = read(Dy.slice(Planes, Index));
      for (int64_t Place = 0; Place < Pool.Places; ++Place)
        Pool.forEachPixel(Image, Place, [&](int64_t Pixel, double Weight) {
          Spread[Pixel] += Weight * Change[Place];
        });
      write(Dx.slice(Planes, Index), std::move(Spread), How);
    });
  });
}

// NOLINTBEGIN(readability-identifier-naming): they stand where functions do.
constexpr auto set2d = [](Call &C, Settings Handle, cudnnPoolingMode_t Mode,
                          cudnnNanPropagation_t Nans, auto... Numbers) {
  const int Pairs[] = {Numbers...};
  set(C, Handle, Mode, Nans, 2, Pairs, Pairs + 2, Pairs + 4);
};
constexpr auto outputSizes2d = [](Call &C, Settings Handle, Described OfX, auto *...Results) {
  int Sizes[4], At = 0;
  outputSizes(C, Handle, OfX, 4, Sizes);
  (C.give(Results, Sizes[At++]), ...);
};
// NOLINTEND(readability-identifier-naming)

} // namespace

WASTE_DNN_DESCRIPTOR(Pooling)
WASTE_DNN(SetPoolingNdDescriptor, set)
WASTE_DNN(SetPooling2dDescriptor, set2d)
WASTE_DNN(GetPoolingNdForwardOutputDim, outputSizes)
WASTE_DNN(GetPooling2dForwardOutputDim, outputSizes2d)
WASTE_DNN(PoolingForward, forward)
WASTE_DNN(PoolingBackward, backward)
