// Stores and reductions that count in texels, and convert to the surface's format.
#include "parts/formats.h"

enum { Stores = 3, Ways = 8 };

__global__ void update(int way, cudaSurfaceObject_t object, int x, int y, uint4 v) {
  int n = 0;
#define WAY(instruction, data) \
  if (way == n++) \
    asm volatile("{ .reg .b64 wide; mov.b64 wide, {%3, %4};" instruction " [%0, {%1, %2}], " data "; }" \
                 :: "l"(object), "r"(x), "r"(y), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");
  WAY("sust.p.2d.v4.b32.trap", "{%3, %4, %5, %6}") WAY("sust.p.2d.v2.b32.clamp", "{%3, %4}") WAY("sust.p.2d.b32.zero", "{%3}")
  WAY("sured.p.add.2d.b32.trap", "%3") WAY("sured.p.min.2d.b32.clamp", "%3") WAY("sured.p.max.2d.b32.zero", "%3")
  WAY("sured.p.and.2d.b32.trap", "%3") WAY("sured.p.min.2d.b64.clamp", "wide")
}

int main() {
  const uint4 values[] = {{1, 200, 70000, -5u}, {-200u, -70000u, 0x7fffffff, 0x80000000},
                          {0x3f000000, 0xbf000000, 0x3fc00000, 0x3e99999a}, {0x3f801d7e, 0x4788b800, 0x7fc00001, 0x33d6bf95},
                          {0xc0000000, 0x3bc0c0c1, 0x3c20a0a1, 0xff800000}, {0x7fc00001, 0x3f333333, 0xbe99999a, 0x3a83126f},
                          {0xfffffff0, 0xffffffff, 0x80000000, 0xffc00000}};
  for (int way = 0; way < Ways; ++way)
    for (const Format& format : formats) {
      const int size = format.size(), row = 7 * size;
      if (way >= Stores && (format.channels.x != 32 || format.name[0] == 'f' || size != (way == Ways - 1 ? 8 : 4))) continue;
      const cudaResourceDesc resource = format.resource();
      std::vector<unsigned char> bytes(5 * row, 0x11);
      CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, bytes.data(), row, row, 5, cudaMemcpyHostToDevice));
      const cudaSurfaceObject_t object = surface_of(resource);
      for (int x = 0; x < 7; ++x) update<<<1, 1>>>(way, object, x, 1, values[x]);
      if (way % 3) update<<<1, 1>>>(way, object, 9, 2, values[0]);
      CHECK(cudaMemcpy2DFromArray(bytes.data(), row, resource.res.array.array, 0, 0, row, 5, cudaMemcpyDeviceToHost));
      printf("way %d, %s:", way, format.name);
      for (int i = row; i < 3 * row; ++i)
        if (i < 2 * row || i >= 3 * row - size) printf(i % size ? "%02x" : " %02x", bytes[i]);
      printf("\n");
    }
}
