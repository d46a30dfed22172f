// CUDA's tex* functions, for objects and for references.
#ifndef WASTE_TEXTURE_FETCH_H
#define WASTE_TEXTURE_FETCH_H

#include "references.h"
#include "sampler.h"

namespace __waste {
namespace tex {

struct KernelMemory {
  template <class TWord> __WASTE_HOST_DEVICE static TWord load(const char *address) {
    return *reinterpret_cast<const TWord *>(address);
  }
};

template <class TElement, int TCount> struct VectorOf;
#define __WASTE_VECTORS_OF(stem, element)                                                          \
  template <> struct VectorOf<element, 1> {                                                        \
    using type = stem##1;                                                                          \
  };                                                                                               \
  template <> struct VectorOf<element, 2> {                                                        \
    using type = stem##2;                                                                          \
  };                                                                                               \
  template <> struct VectorOf<element, 4> {                                                        \
    using type = stem##4;                                                                          \
  };
__WASTE_NARROW_ELEMENTS(__WASTE_VECTORS_OF)
#undef __WASTE_VECTORS_OF
template <int TCount> struct VectorOf<char, TCount> : VectorOf<signed char, TCount> {};

/// What a reference gives: floats in place of integers that it reads as units.
template <class TTexel, cudaTextureReadMode TRead, bool = __is_class(TTexel)> struct Fetched {
  using type = TTexel;
};
template <class TTexel> struct Fetched<TTexel, cudaReadModeNormalizedFloat, false> {
  using type = float;
};
template <class TTexel>
struct Fetched<TTexel, cudaReadModeNormalizedFloat, true>
    : VectorOf<float, Channels<TTexel>::count> {};

template <class TElement> __WASTE_DEVICE TElement elementOf(unsigned bits) {
  if constexpr (__is_same(TElement, float))
    return floatOf(bits);
  else
    return TElement(bits);
}

template <class TResult> __WASTE_DEVICE TResult resultOf(Texel bits) {
  static_assert(Channels<TResult>::count > 0,
                "a texture gives 1, 2 or 4 floats or integers of up to 32 bits");
  using Element = typename Channels<TResult>::Element;
  if constexpr (Channels<TResult>::count == 1)
    return {elementOf<Element>(bits.x)};
  else if constexpr (Channels<TResult>::count == 2)
    return {elementOf<Element>(bits.x), elementOf<Element>(bits.y)};
  else
    return {elementOf<Element>(bits.x), elementOf<Element>(bits.y), elementOf<Element>(bits.z),
            elementOf<Element>(bits.w)};
}

template <class TResult>
using SamplerFor = Sampler<KernelMemory, Channels<TResult>::count,
                           __is_same(typename Channels<TResult>::Element, float)>;

template <class TResult> __WASTE_DEVICE SamplerFor<TResult> open(cudaTextureObject_t object) {
  const Texture &descriptor = *reinterpret_cast<const Texture *>(object);
  return {descriptor, descriptor.mode, 0};
}

/// A program may change how a reference samples while it is bound.
template <class TResult>
__WASTE_DEVICE SamplerFor<TResult> open(const textureReference &reference) {
  const cudaTextureObject_t object = reference.__bound;
  SamplerFor<TResult> sampler = open<TResult>(object != 0 ? object : Unbound);
  Mode &mode = sampler.mode;
  mode.scaled |= reference.normalized != 0;
  mode.filters = __is_same(typename Channels<TResult>::Element, float) &&
                 reference.filterMode == cudaFilterModeLinear;
  mode.addressing = addressingOf(reference.addressMode, mode.scaled);
  return sampler;
}

/// Texels that need no conversion are loaded whole, so that a warp's are one contiguous access.
template <Geometry, class TResult>
__WASTE_DEVICE TResult element(const SamplerFor<TResult> &sampler, int index) {
  const Mode mode = sampler.mode;
  const Image &line = sampler.descriptor.base;
  if (mode.encoding > Single || mode.channels != Channels<TResult>::count ||
      1 << mode.texelLog2 != sizeof(TResult) || line.pitch != 0)
    return resultOf<TResult>(sampler.element(index));
  const TResult *texels = reinterpret_cast<const TResult *>(line.texels);
  return unsigned(index) < unsigned(line.width) ? texels[index] : TResult{};
}

template <Geometry TShape, class TResult>
__WASTE_DEVICE TResult plain(const SamplerFor<TResult> &sampler, Point at, int layer = 0) {
  return resultOf<TResult>(sampler.template sample<TShape>(at, layer));
}

template <Geometry TShape, class TResult>
__WASTE_DEVICE TResult atLevel(const SamplerFor<TResult> &sampler, float level, Point at,
                               int layer = 0) {
  return resultOf<TResult>(
      sampler.template sampleLevel<TShape>(at, layer, toFixed(level, 64, Whole)));
}

template <Geometry TShape, class TResult>
__WASTE_DEVICE TResult sloped(const SamplerFor<TResult> &sampler, Point across, Point down,
                              Point at, int layer = 0) {
  const int level = sampler.template levelFor<TShape>(at, across, down);
  return resultOf<TResult>(sampler.template sampleLevel<TShape>(at, layer, level));
}

__WASTE_DEVICE Point stepOf(float step) { return {step, 0, 0}; }
__WASTE_DEVICE Point stepOf(float2 step) { return {step.x, step.y, 0}; }
__WASTE_DEVICE Point stepOf(float4 step) { return {step.x, step.y, step.z}; }

} // namespace tex
} // namespace __waste

#define __WASTE_LIST(...) __VA_ARGS__

// The forms of a function: for an object, with the result returned or stored, and for a reference.
// `how` finds the result, from the arguments that follow. No texture is sparse, so all is resident.
#define __WASTE_FETCH(name, parameters, names, how, shape, ...)                                    \
  template <class TResult>                                                                         \
  __WASTE_DEVICE TResult name(cudaTextureObject_t object, __WASTE_LIST parameters,                 \
                              bool *isResident = nullptr) {                                        \
    if (isResident)                                                                                \
      *isResident = true;                                                                          \
    return __waste::tex::how<__waste::tex::shape, TResult>(__waste::tex::open<TResult>(object),    \
                                                           __VA_ARGS__);                           \
  }                                                                                                \
  template <class TResult>                                                                         \
  __WASTE_DEVICE void name(TResult *result, cudaTextureObject_t object, __WASTE_LIST parameters,   \
                           bool *isResident = nullptr) {                                           \
    *result = name<TResult>(object, __WASTE_LIST names, isResident);                               \
  }                                                                                                \
  template <class TTexel, int TType, cudaTextureReadMode TRead,                                    \
            class TResult = typename __waste::tex::Fetched<TTexel, TRead>::type>                   \
  __WASTE_DEVICE TResult name(const __waste::texture<TTexel, TType, TRead> &reference,             \
                              __WASTE_LIST parameters) {                                           \
    return __waste::tex::how<__waste::tex::shape, TResult>(__waste::tex::open<TResult>(reference), \
                                                           __VA_ARGS__);                           \
  }

// A geometry's plain function, the one with a level of detail, and the one with gradients.
#define __WASTE_FETCHES(name, shape, Step, parameters, names, ...)                                 \
  __WASTE_FETCH(name, parameters, names, plain, shape, __VA_ARGS__)                                \
  __WASTE_FETCH(name##Lod, (__WASTE_LIST parameters, float level), (__WASTE_LIST names, level),    \
                atLevel, shape, level, __VA_ARGS__)                                                \
  __WASTE_FETCH(name##Grad, (__WASTE_LIST parameters, Step across, Step down),                     \
                (__WASTE_LIST names, across, down), sloped, shape, __waste::tex::stepOf(across),   \
                __waste::tex::stepOf(down), __VA_ARGS__)

__WASTE_FETCH(tex1Dfetch, (int x), (x), element, Plane, x)
__WASTE_FETCHES(tex1D, Plane, float, (float x), (x), {x, 0, 0})
__WASTE_FETCHES(tex2D, Plane, float2, (float x, float y), (x, y), {x, y, 0})
__WASTE_FETCHES(tex3D, Volume, float4, (float x, float y, float z), (x, y, z), {x, y, z})
__WASTE_FETCHES(tex1DLayered, Lines, float, (float x, int layer), (x, layer), {x, 0, 0}, layer)
__WASTE_FETCHES(tex2DLayered, Planes, float2, (float x, float y, int layer), (x, y, layer),
                {x, y, 0}, layer)
__WASTE_FETCHES(texCubemap, Cube, float4, (float x, float y, float z), (x, y, z), {x, y, z})
__WASTE_FETCHES(texCubemapLayered, Cube, float4, (float x, float y, float z, int layer),
                (x, y, z, layer), {x, y, z}, layer)
#undef __WASTE_FETCH
#undef __WASTE_FETCHES
#undef __WASTE_LIST

template <class TResult>
__WASTE_DEVICE TResult tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0) {
  return __waste::tex::resultOf<TResult>(
      __waste::tex::open<TResult>(object).gather({x, y, 0}, channel));
}

template <class TResult>
__WASTE_DEVICE TResult tex2Dgather(cudaTextureObject_t object, float x, float y, bool *isResident,
                                   int channel = 0) {
  *isResident = true;
  return tex2Dgather<TResult>(object, x, y, channel);
}

template <class TResult, class... TRest>
__WASTE_DEVICE void tex2Dgather(TResult *result, cudaTextureObject_t object, TRest... rest) {
  *result = tex2Dgather<TResult>(object, rest...);
}

template <class TTexel, int TType, cudaTextureReadMode TRead,
          class TOne = typename __waste::tex::Fetched<TTexel, TRead>::type,
          class TResult =
              typename __waste::tex::VectorOf<typename __waste::Channels<TOne>::Element, 4>::type>
__WASTE_DEVICE TResult tex2Dgather(const __waste::texture<TTexel, TType, TRead> &reference, float x,
                                   float y, int channel = 0) {
  return __waste::tex::resultOf<TResult>(
      __waste::tex::open<TResult>(reference).gather({x, y, 0}, channel));
}

#endif
