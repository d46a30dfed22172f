// Where cuRAND's numbers are not the GPU's, they still have the right distribution.
// RUN: %wastecc %s -lcurand --run -o %t | FileCheck %s

#include <curand_kernel.h>
#include <set>

constexpr int Count = 1 << 16;
__managed__ unsigned Results[Count];

__global__ void draw(double Mean, curandDiscreteDistribution_t Table) {
  curandStatePhilox4_32_10_t State;
  const int Index = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(1, Index, 0, &State);
  Results[Index] = Table ? curand_discrete(&State, Table) : curand_poisson(&State, Mean);
}

void showMoments(double Mean, curandDiscreteDistribution_t Table) {
  draw<<<Count / 256, 256>>>(Mean, Table);
  cudaDeviceSynchronize();
  double Sum = 0, Squares = 0;
  for (const unsigned Result : Results)
    Sum += Result, Squares += (Result - Mean) * (Result - Mean);
  printf("mean %.0f, variance over mean %.1f\n", Sum / Count, Squares / Count / Mean);
}

// The first 256 points of each dimension fall one in each 256th of the range.
int countUneven(curandDirectionVectorSet_t Set) {
  curandDirectionVectors32_t *Vectors;
  unsigned *Constants;
  curandGetDirectionVectors32(&Vectors, Set);
  curandGetScrambleConstants32(&Constants);
  int Uneven = 0;
  for (int Dimension = 19999; Dimension >= 0; Dimension -= 97) {
    curandStateScrambledSobol32_t State;
    curand_init(Vectors[Dimension], Constants[Dimension], 0, &State);
    std::set<unsigned> Cells;
    for (int Point = 0; Point < 256; ++Point)
      Cells.insert(curand(&State) >> 24);
    Uneven += Cells.size() != 256;
  }
  return Uneven;
}

int main() {
  // CHECK: mean 200, variance over mean 1.0
  showMoments(200, nullptr);
  // CHECK-NEXT: mean 77, variance over mean 1.0
  curandDiscreteDistribution_t Table;
  curandCreatePoissonDistribution(77, &Table);
  showMoments(77, Table);
  // CHECK-NEXT: uneven 0 0
  printf("uneven %d %d\n", countUneven(CURAND_DIRECTION_VECTORS_32_JOEKUO6),
         countUneven(CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  return curandDestroyDistribution(Table);
}
