// Arrays of 7 by 5 texels, in formats of every kind.
#pragma once
#include "textures.h"

struct Format {
  const char* name;
  cudaChannelFormatDesc channels;

  int size() const { return (channels.x + channels.y + channels.z + channels.w) / 8; }
  bool is_normalized() const { return channels.f > cudaChannelFormatKindFloat; }
  cudaResourceDesc resource() const {
    cudaResourceDesc made{};
    CHECK(cudaMallocArray(&made.res.array.array, &channels, 7, 5, cudaArraySurfaceLoadStore));
    return made;
  }
};

constexpr Format formats[] = {
    {"u8", {8, 0, 0, 0, cudaChannelFormatKindUnsigned}},      {"s8x4", {8, 8, 8, 8, cudaChannelFormatKindSigned}},
    {"u16x2", {16, 16, 0, 0, cudaChannelFormatKindUnsigned}}, {"s16", {16, 0, 0, 0, cudaChannelFormatKindSigned}},
    {"u32", {32, 0, 0, 0, cudaChannelFormatKindUnsigned}},    {"s32", {32, 0, 0, 0, cudaChannelFormatKindSigned}},
    {"u32x2", {32, 32, 0, 0, cudaChannelFormatKindUnsigned}}, {"s32x2", {32, 32, 0, 0, cudaChannelFormatKindSigned}},
    {"f16x4", {16, 16, 16, 16, cudaChannelFormatKindFloat}},  {"f32", {32, 0, 0, 0, cudaChannelFormatKindFloat}},
    {"f32x4", {32, 32, 32, 32, cudaChannelFormatKindFloat}},
    {"unorm8x4", {8, 8, 8, 8, cudaChannelFormatKindUnsignedNormalized8X4}},
    {"snorm8x4", {8, 8, 8, 8, cudaChannelFormatKindSignedNormalized8X4}},
    {"unorm16x2", {16, 16, 0, 0, cudaChannelFormatKindUnsignedNormalized16X2}},
    {"snorm16x2", {16, 16, 0, 0, cudaChannelFormatKindSignedNormalized16X2}}};
