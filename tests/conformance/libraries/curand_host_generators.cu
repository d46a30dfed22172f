// cuRAND's host API: the order of each generator's results, offsets, distributions and statuses.
// flags: -lcurand
#include <cmath>
#include <cstdio>
#include <curand.h>

constexpr size_t Count = 600000;
void *buffer;
bool on_host;

curandGenerator_t make(curandRngType_t type, unsigned long long offset = 0) {
  curandGenerator_t g;
  on_host ? curandCreateGeneratorHost(&g, type) : curandCreateGenerator(&g, type);
  if (type < CURAND_RNG_QUASI_DEFAULT) curandSetPseudoRandomGeneratorSeed(g, 1234);
  else curandSetQuasiRandomGeneratorDimensions(g, 3);
  curandSetGeneratorOffset(g, offset);
  return g;
}

template <class T> void show(const char *what, const char *format, curandStatus_t status, size_t count = Count) {
  cudaDeviceSynchronize();
  printf("  %-12s %d:", what, status);
  if (status == CURAND_STATUS_SUCCESS)
    for (size_t i : {size_t(0), size_t(1), size_t(5), count / 2 + 1, count - 1}) printf(format, ((T *)buffer)[i]);
  printf("\n");
}

void exercise(const char *name, curandRngType_t type) {
  printf("%s on the %s\n", name, on_host ? "host" : "device");
  auto u = (unsigned *)buffer;
  auto f = (float *)buffer;
  auto d = (double *)buffer;
  curandGenerator_t g = make(type);
  auto restart = [&](unsigned long long offset = 0) { return curandDestroyGenerator(g), g = make(type, offset); };
  show<unsigned>("bits", " %08x", curandGenerate(g, u, Count));
  show<unsigned>("more", " %08x", curandGenerate(g, u, 9), 9);
  show<float>("uniform", " %a", curandGenerateUniform(g, f, Count));
  show<unsigned>("offset", " %08x", curandGenerate(restart(1000003), u, Count));
  if (on_host) return void(curandDestroyGenerator(g));
  show<unsigned long long>("long", " %llx", curandGenerateLongLong(restart(), (unsigned long long *)buffer, Count));
  show<double>("double", " %a", curandGenerateUniformDouble(restart(), d, Count));
  show<double>("more", " %a", curandGenerateUniformDouble(g, d, 12), 12);
  show<float>("normal", " %.2f", curandGenerateNormal(restart(), f, Count, 1, 2));
  show<float>("more", " %.2f", curandGenerateNormal(g, f, 12, 1, 2), 12);
  show<float>("then uniform", " %a", curandGenerateUniform(g, f, 12), 12);
  show<double>("normal", " %.8f", curandGenerateNormalDouble(restart(), d, Count, 1, 2));
  show<float>("log-normal", " %.2f", curandGenerateLogNormal(restart(), f, Count, 0, 0.5f));
  show<double>("log-normal", " %.8f", curandGenerateLogNormalDouble(restart(), d, Count, 0, 0.5));
  printf("  odd %d", curandGenerateNormal(g, f, 7, 0, 1));
  printf(" seed %d", curandSetPseudoRandomGeneratorSeed(g, 1));
  printf(" dimensions %d", curandSetQuasiRandomGeneratorDimensions(g, 0));
  for (int order : {100, 101, 102, 103, 104, 201, 7}) printf(" %d", curandSetGeneratorOrdering(g, curandOrdering_t(order)));
  printf("\n");
  curandSetGeneratorOrdering(restart(), CURAND_ORDERING_PSEUDO_LEGACY);
  show<unsigned>("legacy", " %08x", curandGenerate(g, u, Count));
  curandDestroyGenerator(g);
}

int main() {
  cudaMallocManaged(&buffer, Count * 8);
  for (bool host : {false, true}) {
    on_host = host;
    exercise("XORWOW", CURAND_RNG_PSEUDO_DEFAULT);
    exercise("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A);
    exercise("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);
    exercise("Sobol32", CURAND_RNG_QUASI_SOBOL32);
    exercise("Sobol64", CURAND_RNG_QUASI_SOBOL64);
  }
  on_host = false;

  // Only the distribution of these is checked.
  for (auto type : {CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_PSEUDO_XORWOW}) {
    curandGenerator_t g = make(type);
    for (double mean : {3.0, 200.0, 1e5}) {
      int status = curandGeneratePoisson(g, (unsigned *)buffer, 60000, mean);
      cudaDeviceSynchronize();
      double sum = 0, squares = 0;
      for (int i = 0; i < 60000; ++i) sum += ((unsigned *)buffer)[i], squares += std::pow(((unsigned *)buffer)[i] - mean, 2);
      printf("%d: %.1f %.1f, ", status, sum / 60000 / mean, squares / 60000 / mean);
    }
    printf("offset %d negative mean %d\n", curandSetGeneratorOffset(g, 3), curandGeneratePoisson(g, (unsigned *)buffer, 6, -1));
    curandDestroyGenerator(g);
  }
  curandGenerator_t g;
  curandDirectionVectors32_t *vectors;
  printf("bad type %d, no generator %d %d, bad set %d\n", curandCreateGenerator(&g, curandRngType_t(5)), curandGenerate(nullptr, nullptr, 1),
         curandDestroyGenerator(nullptr), curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
}
