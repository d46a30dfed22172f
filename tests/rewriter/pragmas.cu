// RUN: %wastecc -cuda %s -o - | FileCheck %s
// RUN: %wastecc -c %s -o %t.o -Werror all-warnings

#define FACTOR 4
#define UNROLL _Pragma("unroll")

// CHECK: #pragma pack ( push , 1 )
#pragma pack(push, 1)
struct Packed {
  char tag;
  int value;
};
#pragma pack(pop)
static_assert(sizeof(Packed) == 5);

// CHECK: #pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma nv_diag_suppress 177
[[deprecated]] int old();
int user() { return old(); }

// CHECK-LABEL: void kernel
__global__ void kernel(int *out) {
  // CHECK: #pragma unroll 4
#pragma unroll FACTOR
  for (int i = 0; i < 8; ++i)
    out[i] = 0;
  // CHECK: #pragma unroll{{$}}
  UNROLL for (int i = 0; i < 8; ++i) out[i] += 1;
  // CHECK-NOT: #pragma
#pragma unroll
  out[0] = 2;
}
