// What txq and suq say of each shape of texture. The sizes are those that an H200 gave.
// RUN: %wastecc %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: not %wastecc -DOTHER %s -o %t 2>&1 | grep 'queries other than of sizes'
#include "../conformance/ptx/parts/textures.h"

#define ASK(query, more) asm(query ".b32 %0, [%1]" more ";" : "=r"(*out++) : "l"(object));
#define ASK_SIZES(opcode, more) ASK(opcode ".width", more) ASK(opcode ".height", more) ASK(opcode ".depth", more)

__global__ void ofTexture(cudaTextureObject_t object, int *out) {
  ASK_SIZES("txq", "") ASK_SIZES("txq.level", ", 2") ASK_SIZES("txq.level", ", -1")
#ifdef OTHER
  ASK("txq.array_size", "")
#endif
}
__global__ void ofSurface(cudaSurfaceObject_t object, int *out) { ASK_SIZES("suq", "") }

int main() {
  for (int shape = Line; shape <= Linear; ++shape) {
    const cudaResourceDesc resource = resource_of(Shape(shape));
    int *out = upload(std::vector<int>(12));
    ofTexture<<<1, 1>>>(texture_of(resource), out);
    if (shape < Levels)
      ofSurface<<<1, 1>>>(surface_of(resource), out + 9);
    for (int size : download(out, shape < Levels ? 12 : 9))
      printf(" %d", size);
    puts("");
  }
}
// CHECK:      7 1 0  0 0 0  0 0 0  7 0 0
// CHECK-NEXT: 7 5 0  0 0 0  0 0 0  7 5 0
// CHECK-NEXT: 7 5 3  0 0 0  0 0 0  7 5 3
// CHECK-NEXT: 7 3 0  0 0 0  0 0 0  7 3 0
// CHECK-NEXT: 7 5 3  0 0 0  0 0 0  7 5 3
// CHECK-NEXT: 5 5 0  0 0 0  0 0 0  5 5 6
// CHECK-NEXT: 5 5 2  0 0 0  0 0 0  5 5 12
// CHECK-NEXT: 8 6 0  2 1 0  0 0 0
// CHECK-NEXT: 5 0 0  0 0 0  0 0 0
