/* The channel formats of C++ types. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

namespace __waste {

/// A type that no texture can hold has no channels.
template <class TTexel> struct Channels {
  enum { count = 0, bits = 0, kind = cudaChannelFormatKindNone };
};

#define __WASTE_CHANNELS(texel, element, number, family)                                           \
  template <> struct Channels<texel> {                                                             \
    typedef element Element;                                                                       \
    enum { count = number, bits = 8 * sizeof(element), kind = cudaChannelFormatKind##family };     \
  };
#define __WASTE_CHANNELS_1_2_4(stem, element, family)                                              \
  __WASTE_CHANNELS(element, element, 1, family)                                                    \
  __WASTE_CHANNELS(stem##1, element, 1, family)                                                    \
  __WASTE_CHANNELS(stem##2, element, 2, family)                                                    \
  __WASTE_CHANNELS(stem##4, element, 4, family)
#ifdef __CHAR_UNSIGNED__
__WASTE_CHANNELS(char, char, 1, Unsigned)
#else
__WASTE_CHANNELS(char, char, 1, Signed)
#endif
__WASTE_CHANNELS_1_2_4(char, signed char, Signed)
__WASTE_CHANNELS_1_2_4(uchar, unsigned char, Unsigned)
__WASTE_CHANNELS_1_2_4(short, short, Signed)
__WASTE_CHANNELS_1_2_4(ushort, unsigned short, Unsigned)
__WASTE_CHANNELS_1_2_4(int, int, Signed)
__WASTE_CHANNELS_1_2_4(uint, unsigned, Unsigned)
__WASTE_CHANNELS_1_2_4(float, float, Float)
#undef __WASTE_CHANNELS
#undef __WASTE_CHANNELS_1_2_4

inline cudaChannelFormatDesc formatOf(int count, int bits, int kind) {
  const cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                        count > 3 ? bits : 0, cudaChannelFormatKind(kind)};
  return format;
}

/// The format of a kind that settles its channels: a unit, NV12, or a block compression.
inline cudaChannelFormatDesc formatOf(cudaChannelFormatKind kind) {
  const int unit = kind - cudaChannelFormatKindUnsignedNormalized8X1;
  const int block = kind - cudaChannelFormatKindUnsignedBlockCompressed1;
  const cudaChannelFormatDesc packed = {10, 10, 10, 2, kind};
  if (kind == cudaChannelFormatKindUnsignedNormalized1010102)
    return packed;
  if (block >= 0)
    return formatOf("44444411223344"[block] - '0', block / 2 == 5 ? 16 : 8, kind);
  if (unit >= 0)
    return formatOf(1 << unit % 3, unit / 3 % 2 ? 16 : 8, kind);
  return kind == cudaChannelFormatKindNV12 ? formatOf(3, 8, kind)
                                           : formatOf(0, 0, cudaChannelFormatKindNone);
}

} // namespace __waste

template <class TTexel> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __waste::Channels<TTexel> Known;
  return __waste::formatOf(Known::count, Known::bits, Known::kind);
}

template <cudaChannelFormatKind TKind> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __waste::formatOf(TKind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __waste::formatOf(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __waste::formatOf(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __waste::formatOf(4, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescNV12() {
  return __waste::formatOf(cudaChannelFormatKindNV12);
}
}
#endif

#endif
