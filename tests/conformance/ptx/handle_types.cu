// Which kind of reference istypep takes a texture or a surface object for.
#include "parts/textures.h"

__global__ void classify(unsigned long long handle, int* out) {
#define ASK(type) asm("{ .reg .pred p; istypep." type " p, %1; selp.b32 %0, 1, 0, p; }" : "=r"(*out++) : "l"(handle));
  ASK("texref") ASK("samplerref") ASK("surfref")
}

int main() {
  int* out = upload(std::vector<int>(3));
  for (unsigned long long handle : {texture_of(resource_of(Plane)), surface_of(resource_of(Plane)), 0ull}) {
    classify<<<1, 1>>>(handle, out);
    for (int answer : download(out, 3)) printf(" %d", answer);
    printf("\n");
  }
}
