// cuComplex on both sides, atomics on 16-bit floats and vectors, and loads and stores with cache hints.
#include <cstdio>
#include <cuComplex.h>
#include <cuda_bf16.h>

struct Data {
  half one[2];
  half2 two;
  nv_bfloat16 brain[2];
  nv_bfloat162 brains;
  float4 four, copy;
  half2 hinted;
  unsigned counter[2];
  int narrow[3];
};

__host__ __device__ void complexNumbers(float scale) {
  cuComplex p = make_cuComplex(3 * scale, -4 * scale), q = make_cuFloatComplex(0.5f * scale, 2 * scale);
  cuComplex quotient = cuCdivf(p, cuConjf(q));
  cuDoubleComplex d = cuComplexFloatToDouble(p), e = cuCfma(d, d, cuCmul(cuCsub(d, cuConj(d)), cuCadd(d, d)));
  printf("abs %.5g quotient %.5g %.5g double %.6g %.6g\n", cuCabsf(p), cuCrealf(quotient), cuCimagf(quotient), cuCreal(e), cuCimag(e));
}

__global__ void compute(float scale) { complexNumbers(scale); }

__global__ void add(Data *d) {
  atomicAdd(&d->one[threadIdx.x % 2], half(1 + threadIdx.x % 2));
  atomicAdd(&d->two, make_half2(0.5f, 8.0f));
  atomicAdd(&d->brain[1], nv_bfloat16(1));
  atomicAdd(&d->brains, __floats2bfloat162_rn(-2, 0.25f));
  atomicAdd(&d->four, make_float4(1, 2, 3, 4));
  atomicInc(&d->counter[0], 6), atomicDec_system(&d->counter[1], 10);
  if (blockIdx.x == 0) atomicAdd_block(&d->narrow[0], 2), atomicMax_block(&d->narrow[1], threadIdx.x), atomicCAS_block(&d->narrow[2], 0, 7);
}

__global__ void hints(Data *d) {
  __stcs(&d->copy, __ldcg(&d->four));
  __stwt(&d->hinted, make_half2(__ldg(&d->one[1]), __ldcv(&d->two).x));
}

int main() {
  for (float scale : {1.0f, 1e30f}) {
    complexNumbers(scale);
    compute<<<1, 1>>>(scale);
    cudaDeviceSynchronize();
  }
  Data *d;
  cudaMallocManaged(&d, sizeof *d);
  cudaMemset(d, 0, sizeof *d);
  add<<<3, 100>>>(d);
  hints<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  for (float x : {float(d->one[0]), float(d->one[1]), float(d->two.x), float(d->two.y), float(d->brain[0]), float(d->brain[1]),
                  float(d->brains.x), float(d->brains.y), d->copy.x, d->copy.w, float(d->hinted.x), float(d->hinted.y)})
    printf("%g ", x);
  printf("\n%u %u %d %d %d\n", d->counter[0], d->counter[1], d->narrow[0], d->narrow[1], d->narrow[2]);
}
