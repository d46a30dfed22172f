// Bilinear sampling of images at a grid of points, where -1 and 1 are the centres of the outer
// pixels.
#include "devrt/libraries/dnn/Call.h"

using namespace waste::dnn;

// NOLINTNEXTLINE(readability-identifier-naming): cudnn.h names it.
struct cudnnSpatialTransformerStruct {
  Tensor Grid;
};

namespace {

using Settings = cudnnSpatialTransformerDescriptor_t;
constexpr Axes Items = 0b1;

/// A pixel beside a point, its weight, and how that changes with the point's coordinates.
struct Corner {
  int64_t Pixel, Place;
  double Weight, SlopeAcross, SlopeDown;
};

/// Those within the image, for each channel and each point of one item.
void forEachCorner(const Shape &Sizes, const Values &Grid, auto Visit) {
  const int64_t Height = Sizes[2], Width = Sizes[3], Points = ssize(Grid) / 2;
  const double HalfWidth = double(Width - 1) / 2, HalfHeight = double(Height - 1) / 2;
  for (int64_t Point = 0; Point < Points; ++Point) {
    const double X = (Grid[2 * Point] + 1) * HalfWidth, Y = (Grid[2 * Point + 1] + 1) * HalfHeight;
    for (const int Below : {0, 1})
      for (const int Right : {0, 1}) {
        const double Column = std::floor(X) + Right, Row = std::floor(Y) + Below,
                     Across = 1 - std::abs(X - Column), Down = 1 - std::abs(Y - Row);
        const bool IsInside =
            Column >= 0 && Column < double(Width) && Row >= 0 && Row < double(Height);
        for (int64_t Channel = 0; IsInside && Channel < Sizes[1]; ++Channel)
          Visit(Corner{(Channel * Height + int64_t(Row)) * Width + int64_t(Column),
                       Channel * Points + Point, Across * Down, (2 * Right - 1) * HalfWidth * Down,
                       (2 * Below - 1) * HalfHeight * Across});
      }
  }
}

void set(Call &C, Settings Handle, unsigned Sampler, cudnnDataType_t Element, int Rank,
         const int *Sizes) {
  C.require(Sampler == CUDNN_SAMPLER_BILINEAR && Sizes, "an unknown sampler, or no sizes");
  if (Rank != 4)
    C.unsupported("images without 4 dimensions");
  C.require(*std::min_element(Sizes, Sizes + Rank) > 0, "a size that is not positive");
  C.get(Handle).Grid = Tensor::packed(C.typeOf(Element), {Sizes[0], Sizes[2], Sizes[3], 2});
}

/// A grid is the product of each item's 2 x 3 matrix with the points (x, y, 1) of the whole image.
template <bool IsBackward> void transformPoints(Call &C, Settings Handle, In From, Out To) {
  const Tensor &Grid = C.get(Handle).Grid;
  C.require(!Grid.Sizes.empty(), "a descriptor that has not been set");
  const Tensor Theta = Tensor::packed(Grid.Element, {Grid.Sizes[0], 2, 3});
  C.run([Height = Grid.Sizes[1], Width = Grid.Sizes[2],
         From = C.operand(IsBackward ? "dgrid" : "theta", IsBackward ? Grid : Theta, From, Read),
         To = C.output(IsBackward ? "dtheta" : "grid", IsBackward ? Theta : Grid, To)] {
    auto Spread = [](int64_t At, int64_t Count) {
      return 2 * double(At) / double(std::max<int64_t>(Count - 1, 1)) - 1;
    };
    Values Points;
    for (int64_t At = 0; At < Height * Width; ++At)
      Points.insert(Points.end(), {Spread(At % Width, Width), Spread(At / Width, Height), 1});
    for (int64_t Index = 0; Index < To.Sizes[0]; ++Index) {
      const Values Given = read(From.slice(Items, Index));
      Values Result(To.count() / To.Sizes[0]);
      if (IsBackward)
        multiplyAdd(Result.data(), Given.data(), true, Points.data(), false, 2, 3, Height * Width);
      else
        multiplyAdd(Result.data(), Points.data(), false, Given.data(), true, Height * Width, 2, 3);
      write(To.slice(Items, Index), std::move(Result));
    }
  });
}

Tensor gridFor(Call &C, Settings Handle, const Tensor &X, const Tensor &Y) {
  C.get(Handle);
  C.require(X.Sizes.size() == 4, "images without 4 dimensions");
  C.requireAlike(X.slice(0b1100, 0), Y.slice(0b1100, 0));
  return Tensor::packed(Y.Element, {Y.Sizes[0], Y.Sizes[2], Y.Sizes[3], 2});
}

void forward(Call &C, Settings Handle, In Alpha, Described OfX, In X, In Grid, In Beta,
             Described OfY, Out Y) {
  const Tensor Points = gridFor(C, Handle, C.layout(OfX), C.layout(OfY));
  const Blend How = C.blend(Alpha, Beta, Points);
  C.run([How, X = C.input("x", OfX, X), Grid = C.operand("grid", Points, Grid, Read),
         Y = C.output("y", C.layout(OfY), Y, How)] {
    forEachSlice(Y, Items, [&](int64_t Index) {
      const Values Image = read(X.slice(Items, Index));
      Values Samples(Y.slice(Items, Index).count());
      forEachCorner(X.Sizes, read(Grid.slice(Items, Index)),
                    [&](const Corner &At) { Samples[At.Place] += At.Weight * Image[At.Pixel]; });
      write(Y.slice(Items, Index), std::move(Samples), How);
    });
  });
}

void backward(Call &C, Settings Handle, In Alpha, Described OfX, In X, In Beta, Described OfDx,
              Out Dx, In GridAlpha, Described OfDy, In Dy, In Grid, In GridBeta, Out DGrid) {
  const Tensor Points = gridFor(C, Handle, C.layout(OfX), C.layout(OfDy));
  C.requireAlike(C.layout(OfX), C.layout(OfDx));
  const Blend How = C.blend(Alpha, Beta, Points), ForGrid = C.blend(GridAlpha, GridBeta, Points);
  C.run([=, X = C.input("x", OfX, X), Grid = C.operand("grid", Points, Grid, Read),
         Dy = C.input("dy", OfDy, Dy), Dx = C.output("dx", C.layout(OfDx), Dx, How),
         DGrid = C.output("dgrid", Points, DGrid, ForGrid)] {
    forEachSlice(Dy, Items, [&](int64_t Index) {
      const Values Image = read(X.slice(Items, Index)), Change = read(Dy.slice(Items, Index)),
                   Own = read(Grid.slice(Items, Index));
      Values Spread(Image.size()), Moves(Own.size());
      forEachCorner(X.Sizes, Own, [&](const Corner &At) {
        const size_t Point = 2 * At.Place % Own.size();
        Spread[At.Pixel] += At.Weight * Change[At.Place];
        Moves[Point] += At.SlopeAcross * Image[At.Pixel] * Change[At.Place];
        Moves[Point + 1] += At.SlopeDown * Image[At.Pixel] * Change[At.Place];
      });
      write(Dx.slice(Items, Index), std::move(Spread), How);
      write(DGrid.slice(Items, Index), std::move(Moves), ForGrid);
    });
  });
}

} // namespace

WASTE_DNN_DESCRIPTOR(SpatialTransformer)
WASTE_DNN(SetSpatialTransformerNdDescriptor, set)
WASTE_DNN(SpatialTfGridGeneratorForward, transformPoints<false>)
WASTE_DNN(SpatialTfGridGeneratorBackward, transformPoints<true>)
WASTE_DNN(SpatialTfSamplerForward, forward)
WASTE_DNN(SpatialTfSamplerBackward, backward)
