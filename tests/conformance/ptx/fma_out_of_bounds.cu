// fma.oob gives 0 for the NaN with which a tensor copy fills what lies outside its tensor.
#include "../hopper/parts/common.h"

__global__ void multiply(const unsigned* in, unsigned* out) {
  const unsigned a = in[threadIdx.x % 8], b = in[threadIdx.x / 8 % 8], c = in[threadIdx.x / 64];
  out += threadIdx.x;
#define FORM(modifiers) asm("fma.rn.oob." modifiers " %0, %1, %2, %3;" : "=r"(*out) : "r"(a), "r"(b), "r"(c)); out += 512;
  FORM("f16x2") FORM("relu.f16x2") FORM("sat.f16x2") FORM("bf16x2") FORM("relu.bf16x2")
}

int main() {
  std::vector<unsigned> in{0x7ff7, 0xfff7, 0x7fff, 0x7ff6, 0x3c00, 0xc000, 0x7c00, 0};
  for (unsigned& each : in) each |= 0x3e000000;
  unsigned* out = upload(std::vector<unsigned>(5 * 512));
  multiply<<<1, 512>>>(upload(in), out);
  for (int form = 0; form < 5; ++form) printf("form %d: %08x\n", form, checksum(download(out + form * 512, 512)));
}
