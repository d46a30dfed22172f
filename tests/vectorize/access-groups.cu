// Accesses at constant distances share one check, and the fields of a struct one load.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/access-groups.device.ll | sed -n '/^define.*rows32/,/^}/p' > %t/code.ll
// RUN: grep -c 'call i64 @llvm.fshl' %t/code.ll | grep -x 2
// RUN: grep -c 'load <128 x i32>' %t/code.ll | grep -x 1
struct Point {
  float x, y, z, w;
};

__global__ void sums(float *out, const Point *in) {
  const Point &p = in[threadIdx.x];
  out[threadIdx.x] = p.x + p.y + p.z + p.w;
}
