// oneDNN computes in floats, to which narrower types are widened. Doubles, and everything where
// oneDNN is not installed, are matrix products: the pixels under each place of the window are
// gathered into a column.
#include "devrt/libraries/dnn/Convolution.h"

#include "devrt/libraries/dnn/Call.h"

namespace waste::dnn {
namespace {

Tensor flipped(Tensor Filter) {
  for (size_t Axis = FirstSpatialAxis; Axis < Filter.Sizes.size(); ++Axis) {
    Filter.Data = Filter.narrowed(Axis, Filter.Sizes[Axis] - 1, 1).Data;
    Filter.Strides[Axis] *= -1;
  }
  return Filter;
}

bool runWithOneDnn(const Convolution &Asked, const Operands &Given, Blend How) {
  static const auto Engine = [] {
    std::string Problem;
    return reinterpret_cast<decltype(&wasteConvolveWithOneDnn)>(
        libraries::loadFunction("libwastecc_onednn.so", "wasteConvolveWithOneDnn", Problem));
  }();
  if (!Engine)
    return false;
  Operands Floats = Given;
  std::array<std::optional<OwnTensor>, 3> Copies;
  for (const Role Each : {Images, Filters, Results}) {
    const Tensor &Own = Given[Each];
    const bool HasChannelsLast = Own.isPacked(true);
    if (Own.Element == CUDA_R_32F && (HasChannelsLast || Own.isPacked(false)) &&
        (Each != Asked.Target || How.replaces())) {
      // An axis of size 1 may have come with any stride.
      Floats[Each].Strides = Tensor::packed(CUDA_R_32F, Own.Sizes, HasChannelsLast).Strides;
      continue;
    }
    Floats[Each] = Copies[Each].emplace(CUDA_R_32F, Own.Sizes, HasChannelsLast);
    if (Each != Asked.Target)
      map(Floats[Each], {Own}, nullptr);
  }
  if (!Engine(Asked.Taps, Asked.Target, Floats, static_cast<int>(libraries::threadCount())))
    return false;
  if (Copies[Asked.Target])
    map(Given[Asked.Target], {Floats[Asked.Target]}, nullptr, How);
  return true;
}

void runAsProducts(const Convolution &Asked, const Operands &Given, Blend How) {
  std::array<Values, 3> Numbers;
  for (const Role Each : {Images, Filters, Results})
    Numbers[Each] = Each == Asked.Target ? Values(Given[Each].count()) : read(Given[Each]);
  const Shape Image = spatialSizes(Given[Images]), Output = spatialSizes(Given[Results]);
  const std::vector<int64_t> Pixels = Asked.Taps.pixelsIn(Image, Output);
  const int64_t Groups = groupsOf(Given), Channels = Given[Filters].Sizes[1],
                Maps = Given[Filters].Sizes[0] / Groups, Area = countOf(Image),
                Places = countOf(Output), Depth = Channels * countOf(Asked.Taps.Sizes);
  Values Columns(Depth * Places);
  for (int64_t Part = 0; Part < Given[Images].Sizes[0] * Groups; ++Part) {
    double *X = &Numbers[Images][Part * Channels * Area],
           *W = &Numbers[Filters][Part % Groups * Maps * Depth],
           *Y = &Numbers[Results][Part * Maps * Places];
    auto ForEachEntry = [&](auto Move) {
      for (int64_t Channel = 0; Channel < Channels; ++Channel)
        for (size_t I = 0; I < Pixels.size(); ++I)
          if (Pixels[I] >= 0)
            Move(Columns[Channel * Pixels.size() + I], X[Channel * Area + Pixels[I]]);
    };
    if (Asked.Target == Images) {
      std::ranges::fill(Columns, 0);
      multiplyAdd(Columns.data(), W, true, Y, false, Depth, Places, Maps);
      ForEachEntry([](double Entry, double &Pixel) { Pixel += Entry; });
      continue;
    }
    ForEachEntry([](double &Entry, double Pixel) { Entry = Pixel; });
    if (Asked.Target == Results)
      multiplyAdd(Y, W, false, Columns.data(), false, Maps, Places, Depth);
    else
      multiplyAdd(W, Y, false, Columns.data(), true, Maps, Depth, Places);
  }
  write(Given[Asked.Target], std::move(Numbers[Asked.Target]), How);
}

} // namespace

void Convolution::fit(const Call &C, const Operands &Given) {
  const auto &[X, W, Y] = Given;
  for (const Tensor &Each : Given)
    C.require(Each.Sizes.size() == FirstSpatialAxis + Taps.Strides.size(),
              "tensors with another number of dimensions than the convolution");
  C.require(X.Sizes[1] % W.Sizes[1] == 0 && W.Sizes[0] % groupsOf(Given) == 0,
            "filters that do not suit the channels of the images");
  Taps.Sizes = spatialSizes(W);
  C.require(Y.Sizes[0] == X.Sizes[0] && Y.Sizes[1] == W.Sizes[0] &&
                spatialSizes(Y) == Taps.placesIn(spatialSizes(X)),
            "an output whose sizes are not those of the convolution's");
}

void Convolution::run(Operands Given, Blend How) const {
  if (FlipsFilters)
    Given[Filters] = flipped(Given[Filters]);
  // Floats do not hold the sums of integers either.
  const bool IsWide = std::ranges::any_of(Given, [](const Tensor &Each) {
    return Each.Element == CUDA_R_64F || Each.Element == CUDA_R_8I;
  });
  if (IsWide || !runWithOneDnn(*this, Given, How))
    runAsProducts(*this, Given, How);
}

} // namespace waste::dnn
