#include "devrt/core/texture/Format.h"

#include <algorithm>
#include <array>

namespace waste::texture {

using Number = Format::Number;

std::optional<Format> formatOf(const cudaChannelFormatDesc &Described) {
  const int Bits = Described.x;
  const std::array Widths = {Bits, Described.y, Described.z, Described.w};
  const unsigned Channels = std::ranges::count(Widths, Bits);
  const std::array Regular = {Bits, Channels > 1 ? Bits : 0, Channels > 2 ? Bits : 0,
                              Channels > 2 ? Bits : 0};
  if (Widths != Regular || (Bits != 8 && Bits != 16 && Bits != 32))
    return std::nullopt;
  const unsigned Size = Bits / 8;
  if (Described.f == cudaChannelFormatKindUnsigned)
    return Format{Channels, Size, Number::Unsigned};
  if (Described.f == cudaChannelFormatKindSigned)
    return Format{Channels, Size, Number::Signed};
  if (Described.f == cudaChannelFormatKindFloat && Size > 1)
    return Format{Channels, Size, Number::Float};

  // The twelve normalized kinds are ordered by sign, then size, then channels.
  const unsigned Index = Described.f - cudaChannelFormatKindUnsignedNormalized8X1;
  if (Index >= 12 || Channels != 1U << Index % 3 || Size != 1U << Index / 3 % 2)
    return std::nullopt;
  return Format{Channels, Size, Index < 6 ? Number::Unsigned : Number::Signed, true};
}

std::optional<Format> formatOf(cudaResourceViewFormat Viewed) {
  // Each of these comes with 1, 2 and 4 channels.
  constexpr std::array<std::pair<unsigned, Number>, 8> Elements = {{{1, Number::Unsigned},
                                                                    {1, Number::Signed},
                                                                    {2, Number::Unsigned},
                                                                    {2, Number::Signed},
                                                                    {4, Number::Unsigned},
                                                                    {4, Number::Signed},
                                                                    {2, Number::Float},
                                                                    {4, Number::Float}}};
  const unsigned Index = Viewed - cudaResViewFormatUnsignedChar1;
  if (Index / 3 >= Elements.size())
    return std::nullopt;
  return Format{1U << Index % 3, Elements[Index / 3].first, Elements[Index / 3].second};
}

bool isCompressedOrPacked(cudaChannelFormatKind Kind) {
  return Kind == cudaChannelFormatKindNV12 ||
         (Kind >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
          Kind <= cudaChannelFormatKindUnsignedNormalized1010102);
}

} // namespace waste::texture
