// A library may be closed with work in flight, and starts afresh when it is opened again.

// RUN: %wastecc -shared -Xcompiler -fPIC -DLIBRARY %s -o %t.so
// RUN: %wastecc %s -o %t && %t %t.so | FileCheck %s
// CHECK-COUNT-2: count 5

#include <cstdio>
#include <dlfcn.h>

#ifdef LIBRARY
static __device__ int count = 4;
static __global__ void bump() { printf("count %d\n", ++count); }
extern "C" void start() { bump<<<1, 1>>>(); }
#else
int main(int, char **argv) {
  for (int round = 0; round < 2; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(library, "start"))();
    dlclose(library);
  }
}
#endif
