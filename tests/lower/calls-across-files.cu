// Without -rdc, a file cannot call what another file's pointer leads to, and never calls something else.
// RUN: %wastecc -DMAKER -c %s -o %t.o && %wastecc %s %t.o -o %t
// RUN: %t own | FileCheck %s --check-prefix=OWN
// RUN: %waste --engine=scalar %t own | FileCheck %s --check-prefix=OWN
// RUN: (%t virtual 2>&1; %t pointer 2>&1; true) | FileCheck %s
// RUN: %wastecc -DMAKER -dc %s -o %t.o && %wastecc -rdc=true %s %t.o -o %t
// RUN: (%t virtual && %t pointer) | FileCheck %s --check-prefix=LINKED

// OWN: called: 2
// CHECK-COUNT-2: [bad-call]
// LINKED: called: 1
// LINKED: called: 3
#include <cstdio>

struct Shape {
  __device__ virtual int id() const = 0;
};
template <int Id> struct Kind : Shape {
  __device__ int id() const override { return Id; }
};
template <int Id> __device__ int give(const Shape *) { return Id; }

struct Made {
  Shape *object;
  int (*function)(const Shape *);
};
void makeElsewhere(Made *made);

#ifdef MAKER
__global__ void makeOthers(Made *made) { *made = {new Kind<1>, give<3>}; }
void makeElsewhere(Made *made) { makeOthers<<<1, 1>>>(made); }
#else
__global__ void makeOwn(Made *made) { *made = {new Kind<2>, give<4>}; }
__global__ void use(Made *made, bool byPointer) {
  printf("called: %d\n", byPointer ? made->function(nullptr) : made->object->id());
}

int main(int, char **argv) {
  Made *made;
  cudaMalloc(&made, sizeof *made);
  argv[1][0] == 'o' ? makeOwn<<<1, 1>>>(made) : makeElsewhere(made);
  use<<<1, 1>>>(made, argv[1][0] == 'p');
  return cudaDeviceSynchronize();
}
#endif
