/* Has the symbols of NVIDIA's static runtime, and fails as that does without a driver. */
#pragma GCC visibility push(hidden)
#define NO_DRIVER(name) __attribute__((aligned(16))) int name() { return 35; }
NO_DRIVER(__cudaRegisterFatBinary)
NO_DRIVER(cudaRuntimeGetVersion)
NO_DRIVER(cudaNoSuchFunction)
#ifdef CUDA_12
NO_DRIVER(cudaGetDeviceProperties_v2)
#endif
NO_DRIVER(cudaGetDeviceProperties)
NO_DRIVER(cudaPointerGetAttributes)
NO_DRIVER(cudaGetDeviceCount)

__attribute__((section(".nvFatBinSegment"), used)) static const char wrapper[24] = {1};
