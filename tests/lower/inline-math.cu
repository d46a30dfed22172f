// expf and logf are within 1 ULP over all floats, sampled evenly by their bits, in each engine.
// RUN: %wastecc -O2 %s -o %t && %t && %waste --engine=scalar %t && %waste --cpu=x86-64-v2 %t
#include <cstdio>
#include <cstring>

constexpr unsigned Count = 1 << 20, Step = 4093;
__managed__ float In[Count], Exp[Count], Log[Count];

__global__ void evaluate() {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Exp[I] = expf(In[I]);
  Log[I] = logf(In[I]);
}

bool isClose(float Got, double Exact) {
  float Rounded = Exact;
  if (!std::isfinite(Rounded))
    return std::isnan(Rounded) ? std::isnan(Got) : Got == Rounded;
  return Got >= nextafterf(Rounded, -INFINITY) && Got <= nextafterf(Rounded, INFINITY);
}

int main() {
  for (unsigned I = 0, Bits = 0; I < Count; ++I, Bits += Step)
    memcpy(&In[I], &Bits, sizeof Bits);
  In[1] = INFINITY, In[2] = -INFINITY, In[3] = -0.0f, In[4] = 1;
  evaluate<<<Count / 256, 256>>>();
  int Wrong = cudaDeviceSynchronize() != cudaSuccess || Exp[0] != 1 || Log[4] != 0;
  for (unsigned I = 0; I < Count && Wrong < 10; ++I)
    if (!isClose(Exp[I], exp(double(In[I]))) || !isClose(Log[I], log(double(In[I]))))
      Wrong += printf("%a gives %a and %a\n", In[I], Exp[I], Log[I]) > 0;
  return Wrong;
}
