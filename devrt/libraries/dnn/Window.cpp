#include "devrt/libraries/dnn/Window.h"

namespace waste::dnn {

Shape Window::placesIn(const Shape &Image) const {
  Shape Places(Image.size());
  for (size_t Axis = 0; Axis < Image.size(); ++Axis) {
    const int64_t Slack = Image[Axis] + PaddingBefore[Axis] + PaddingAfter[Axis] -
                          (Sizes[Axis] - 1) * Dilations[Axis] - 1;
    Places[Axis] = Slack < 0 ? 0 : Slack / Strides[Axis] + 1;
  }
  return Places;
}

std::vector<int64_t> Window::pixelsIn(const Shape &Image, const Shape &Places) const {
  const int64_t PlaceCount = countOf(Places);
  std::vector<int64_t> Pixels(countOf(Sizes) * PlaceCount);
  for (int64_t I = 0; I < ssize(Pixels); ++I) {
    int64_t Tap = I / PlaceCount, Place = I % PlaceCount, Step = 1;
    for (size_t Axis = Image.size(); Axis-- > 0 && Pixels[I] >= 0; Step *= Image[Axis]) {
      const int64_t At = Place % Places[Axis] * Strides[Axis] +
                         Tap % Sizes[Axis] * Dilations[Axis] - PaddingBefore[Axis];
      Pixels[I] = At < 0 || At >= Image[Axis] ? -1 : Pixels[I] + At * Step;
      Tap /= Sizes[Axis];
      Place /= Places[Axis];
    }
  }
  return Pixels;
}

} // namespace waste::dnn
