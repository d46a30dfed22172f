// A local array raises no events however it is reached, so the checks let it live in registers.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --events --passes=prepare %t/private-accesses.device.ll | FileCheck %s --implicit-check-not=alloca
// CHECK: define {{.*}}@sums(
extern "C" __global__ void sums(int *out) {
  int own[4] = {out[0], out[1], out[2], out[3]}, sum = 0;
  for (int each : own)
    sum += each;
  out[4] = sum;
}
