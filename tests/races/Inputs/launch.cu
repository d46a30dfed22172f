// Runs the kernels of a PTX file. Each line of the input has a name, blocks and threads.
#include <cuda.h>

#include <cstdio>

int main(int, char **Arguments) {
  constexpr size_t Size = 1 << 16;
  void *Arrays[3];
  for (void *&Each : Arrays)
    cudaMalloc(&Each, Size);
  CUmodule Module;
  if (cuModuleLoad(&Module, Arguments[1]) != CUDA_SUCCESS)
    return 2;
  char Name[32];
  for (unsigned Blocks, Threads; std::scanf("%31s %u %u", Name, &Blocks, &Threads) == 3;) {
    for (void *Each : Arrays)
      cudaMemset(Each, 0, Size);
    CUfunction Kernel;
    void *Parameters[] = {&Arrays[0], &Arrays[1], &Arrays[2]};
    if (cuModuleGetFunction(&Kernel, Module, Name) != CUDA_SUCCESS ||
        cuLaunchKernel(Kernel, Blocks, 1, 1, Threads, 1, 1, 0, nullptr, Parameters, nullptr) !=
            CUDA_SUCCESS ||
        cuCtxSynchronize() != CUDA_SUCCESS)
      return 2;
  }
}
