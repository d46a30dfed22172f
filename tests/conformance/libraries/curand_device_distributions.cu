// cuRAND's device distributions, skip-ahead, the sizes of the states, and Sobol sequences.
// flags: -lcurand
#include <cstdio>
#include <curand.h>
#include <curand_kernel.h>

template <class State> __global__ void pseudo() {
  State s;
  curand_init(77, 123456789012ull, 9876543210987ull, &s);
  printf("  size %d far %08x", int(sizeof s), curand(&s));
  skipahead(1001ull, &s);
  printf(" skipped %08x", curand(&s));
  skipahead_sequence(3ull, &s);
  printf(" sequence %08x\n  normal", curand(&s));
  for (int i = 0; i < 3; ++i) printf(" %.3f", curand_normal(&s));
  for (int i = 0; i < 3; ++i) printf(" %.9f", curand_normal_double(&s));
  float2 f = curand_normal2(&s);
  double2 d = curand_normal2_double(&s);
  printf(" pairs %.3f %.3f %.9f %.9f\n  log-normal", f.x, f.y, d.x, d.y);
  for (int i = 0; i < 2; ++i) printf(" %.3f", curand_log_normal(&s, 0.5f, 0.25f));
  printf(" %.9f", curand_log_normal_double(&s, 0.5, 0.25));
  printf(" %.3f", curand_log_normal2(&s, 0.5f, 0.25f).y);
  printf(" uniform %a", curand_uniform(&s));
  printf(" %a\n  poisson", curand_uniform_double(&s));
  for (double mean : {0.5, 10.0, 50.0, 10000.0}) printf(" %u", curand_poisson(&s, mean));
  printf(" then %08x\n", curand(&s));
}

__global__ void fours() {
  curandStatePhilox4_32_10_t s;
  curand_init(5, 6, 7, &s);
  uint4 u = curand4(&s);
  float4 f = curand_uniform4(&s), n = curand_normal4(&s), l = curand_log_normal4(&s, 0, 1);
  double2 d = curand_uniform2_double(&s);
  printf("fours %08x %08x %a %a %.3f %.3f %.3f %a %a", u.x, u.w, f.x, f.w, n.x, n.w, l.z, d.x, d.y);
  auto wide = curand_uniform4_double(&s), normal = curand_normal4_double(&s);
  printf(" %a %.9f %.9f", wide.w, normal.x, normal.w);
  printf(" then %08x\n", curand(&s));
  curandStateMRG32k3a m;
  curand_init(5, 6, 7, &m);
  skipahead_subsequence(9, &m);
  printf("subsequence %08x\n", curand(&m));
}

template <class State, class Word, class... Scramble> __global__ void quasi(Word *directions, Scramble... scramble) {
  State s;
  curand_init(directions, scramble..., Word(1000), &s);
  printf("  size %d first %llx", int(sizeof s), 0ull + curand(&s));
  skipahead(Word(12345), &s);
  printf(" skipped %llx", 0ull + curand(&s));
  printf(" %a", curand_uniform(&s));
  printf(" %a", curand_uniform_double(&s));
  for (int i = 0; i < 2; ++i) printf(" %.4f", curand_normal(&s));
  printf(" %.9f", curand_normal_double(&s));
  printf(" %.4f\n", curand_log_normal(&s, 1, 0.5f));
}

__global__ void many(unsigned *sum) {
  curandState s;
  curand_init(1, blockIdx.x * blockDim.x + threadIdx.x, threadIdx.x, &s);
  atomicAdd(sum, curand(&s));
}

int main() {
  pseudo<curandStateXORWOW_t><<<1, 1>>>();
  pseudo<curandStatePhilox4_32_10_t><<<1, 1>>>();
  pseudo<curandStateMRG32k3a_t><<<1, 1>>>();
  fours<<<1, 1>>>();
  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  unsigned long long *d;
  cudaMalloc(&d, sizeof *wide);
  cudaMemcpy(d, narrow[3000], sizeof *narrow, cudaMemcpyHostToDevice);
  quasi<curandStateSobol32_t><<<1, 1>>>((unsigned *)d);
  quasi<curandStateScrambledSobol32_t><<<1, 1>>>((unsigned *)d, 0x12345678u);
  cudaMemcpy(d, wide[17], sizeof *wide, cudaMemcpyHostToDevice);
  quasi<curandStateSobol64_t><<<1, 1>>>(d);
  quasi<curandStateScrambledSobol64_t><<<1, 1>>>(d, 0x123456789abcdefull);
  unsigned sum;
  cudaMemset(d, 0, 4);
  many<<<8, 96>>>((unsigned *)d);
  cudaMemcpy(&sum, d, 4, cudaMemcpyDeviceToHost);
  printf("many %08x %s\n", sum, cudaGetErrorName(cudaGetLastError()));
}
