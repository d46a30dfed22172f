// Small textures of every geometry, whose texels say where they are, and fetches at random points.
#pragma once
#include "../../hopper/parts/common.h"

enum Shape { Line, Plane, Volume, Lines, Planes, Cube, Cubes, Levels, Linear };

inline void fill(cudaArray_t array, size_t width, size_t height, size_t depth, int level) {
  height += !height, depth += !depth;
  std::vector<float2> texels;
  for (size_t z = 0; z < depth; ++z)
    for (size_t y = 0; y < height; ++y)
      for (size_t x = 0; x < width; ++x) texels.push_back({10000.f * (level + 1) + z * 100 + y * 10 + x, (x + y * 3) % 8 / 8.f});
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {texels.data(), width * sizeof(float2), width, height};
  copy.dstArray = array;
  copy.extent = {width, height, depth};
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
}

inline cudaResourceDesc resource_of(Shape shape) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
  cudaResourceDesc made{};
  if (shape == Linear) {
    made.resType = cudaResourceTypeLinear;
    made.res.linear = {upload(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), format, 40};
  } else if (shape == Levels) {
    made.resType = cudaResourceTypeMipmappedArray;
    CHECK(cudaMallocMipmappedArray(&made.res.mipmap.mipmap, &format, {8, 6, 0}, 3));
    for (int level = 0; level < 3; ++level) {
      cudaArray_t array;
      CHECK(cudaGetMipmappedArrayLevel(&array, made.res.mipmap.mipmap, level));
      fill(array, 8 >> level, 6 >> level, 0, level);
    }
  } else {
    const cudaExtent extents[] = {{7, 0, 0}, {7, 5, 0}, {7, 5, 3}, {7, 0, 3}, {7, 5, 3}, {5, 5, 6}, {5, 5, 12}}, extent = extents[shape];
    const unsigned flags = cudaArraySurfaceLoadStore | (shape >= Cube ? cudaArrayCubemap : 0) |
                           (shape >= Lines && shape != Cube ? cudaArrayLayered : 0);
    CHECK(cudaMalloc3DArray(&made.res.array.array, &format, extent, flags));
    fill(made.res.array.array, extent.width, extent.height, extent.depth, 0);
  }
  return made;
}

inline cudaTextureObject_t texture_of(cudaResourceDesc resource, int addressing = 1, int filters = 0, int scaled = 0) {
  cudaTextureDesc sampling{};
  for (auto& mode : sampling.addressMode) mode = cudaTextureAddressMode(addressing);
  sampling.filterMode = sampling.mipmapFilterMode = cudaTextureFilterMode(filters);
  sampling.normalizedCoords = scaled;
  sampling.maxMipmapLevelClamp = 9;
  sampling.borderColor[0] = -7, sampling.borderColor[1] = 0.25f;
  cudaTextureObject_t made;
  CHECK(cudaCreateTextureObject(&made, &resource, &sampling, nullptr));
  return made;
}

inline cudaSurfaceObject_t surface_of(cudaResourceDesc resource) {
  cudaSurfaceObject_t made;
  CHECK(cudaCreateSurfaceObject(&made, &resource));
  return made;
}

struct Point {
  float x, y, z, level, reference;
  int i, j, k, layer, whole_level, dx, dy, dz;
};

using Fetcher = void (*)(cudaTextureObject_t, const Point*, float4*);

// Prints a checksum for each way to sample.
inline void survey(Shape shape, const char* label, Fetcher fetcher) {
  const cudaResourceDesc resource = resource_of(shape);
  const bool is_cube = shape == Cube || shape == Cubes;
  printf("%s\n ", label);
  for (int way = 0; way < (shape == Linear ? 4 : 16); ++way) {
    const int addressing = way & 3, filters = way >> 2 & 1, scaled = way >> 3;
    const float step = scaled || is_cube || shape == Levels ? 1 / 256.f : 1 / 37.f;
    std::vector<Point> points;
    for (int n = 0; n < 32; ++n) {
      const int wide = n >= 12, low = wide || is_cube ? -400 : 0, high = wide ? 600 : 200, reach = wide ? 8 : 2;
      points.push_back({draw(low, high) * step, draw(low, high) * step, draw(low, high) * step, draw(0, 10) / 4.f,
                        n % 4 ? draw(-1, 9) / 8.f : draw(9990, 10050), draw(-3 * wide, 4 + 6 * wide), draw(-2 * wide, 2 + 4 * wide),
                        draw(-wide, 2 + wide), draw(0, 2), draw(0, 2), draw(-reach, reach - 1), draw(-reach, reach - 1), draw(-2, 1)});
    }
    float4* out = upload(std::vector<float4>(32));
    fetcher<<<1, 32>>>(texture_of(resource, addressing, filters, scaled), upload(points), out);
    const std::vector<float4> got = download(out, 32);
    printf(" %08x", checksum(got));
    for (int n = 0; getenv("EVERY_POINT") && n < 32; ++n) {
      const Point p = points[n];
      printf("\nway %d at %g %g %g level %g reference %g texel %d %d %d layer %d level %d offset %d %d %d: %.9g %.9g %.9g %.9g", way, p.x, p.y, p.z,
             p.level, p.reference, p.i, p.j, p.k, p.layer, p.whole_level, p.dx, p.dy, p.dz, got[n].x, got[n].y, got[n].z, got[n].w);
    }
  }
  printf("\n");
}

// The operands name a point's members in capitals.
#define FETCHER(name, instruction, operands) \
  __global__ void name(cudaTextureObject_t object, const Point* points, float4* out) { \
    const Point p = points[threadIdx.x]; \
    float4& got = out[threadIdx.x]; \
    asm("{ .reg .b32 X, Y, Z, LEVEL, REFERENCE, I, J, K, LAYER, WHOLE_LEVEL, DX, DY, DZ;" \
        "mov.b32 X, %5; mov.b32 Y, %6; mov.b32 Z, %7; mov.b32 LEVEL, %8; mov.b32 REFERENCE, %9; mov.b32 I, %10; mov.b32 J, %11;" \
        "mov.b32 K, %12; mov.b32 LAYER, %13; mov.b32 WHOLE_LEVEL, %14; mov.b32 DX, %15; mov.b32 DY, %16; mov.b32 DZ, %17;" \
        instruction " {%0, %1, %2, %3}, [%4, " operands "; }" \
        : "=f"(got.x), "=f"(got.y), "=f"(got.z), "=f"(got.w) \
        : "l"(object), "f"(p.x), "f"(p.y), "f"(p.z), "f"(p.level), "f"(p.reference), "r"(p.i), "r"(p.j), "r"(p.k), "r"(p.layer), \
          "r"(p.whole_level), "r"(p.dx), "r"(p.dy), "r"(p.dz)); \
  }
#define DEFINE_FORM(name, shape, instruction, operands) FETCHER(name, instruction, operands)
#define SURVEY_FORM(name, shape, instruction, operands) survey(shape, instruction " " operands, name);
#define SURVEY(FORMS) FORMS(DEFINE_FORM) int main() { FORMS(SURVEY_FORM) }
