// Launches the kernel of reverse.cu. It is in the module that the argument names, or else in what
// an object of format 1 would hold: its image, or with RELOCATABLE its input to the device link.
#include "devrt/base/abi/KernelABI.h"

#include <cstddef>
#include <cstdio>
#include <cuda_runtime.h>

using namespace waste::abi;

#define BITCODE "bitcode: .incbin \"reverse.bc\"; bitcode_end:"

#ifdef RELOCATABLE
asm(".pushsection .waste.device; .long 1, 1; .quad bitcode_end - bitcode, " HASH
    "; .ascii \"0123456789abcdef\"; " BITCODE ".popsection");
extern "C" const Image image asm("__waste_needs_device_link_0123456789abcdef");
#else
asm(".pushsection .rodata; " BITCODE ".popsection");
extern "C" const char bitcode[], bitcode_end[];
static_assert(offsetof(Image, Served) == 64 && sizeof(Kernel) == 72 && sizeof(Variable) == 56);

const Parameter out = {0, 8};
const auto *const unreadable = reinterpret_cast<const Code *>(8);
const Kernel kernel = {"reverse", "reverse", &out, unreadable, 1, 1, 8, 0, 256, 0, {}};
const uint64_t functions[] = {16, 32};
const Variable table = {"table", "table", functions, nullptr, 16, 16, 0, VariableKind::Global};
// Anything may follow an image of format 1.
const Image image = {FORMAT, 75, 1, 1, &kernel, &table, "", bitcode, uint64_t(bitcode_end - bitcode), 1,
                     reinterpret_cast<const char *>(8), reinterpret_cast<const Image *>(8)};
#endif

int main(int argc, char **argv) {
  static char stub;
  void *reverse = &stub;
  if (argc > 1) {
    cudaLibrary_t library;
    cudaLibraryLoadFromFile(&library, argv[1], nullptr, nullptr, 0, nullptr, nullptr, 0);
    cudaLibraryGetKernel(reinterpret_cast<cudaKernel_t *>(&reverse), library, "reverse");
  } else {
    __wasteRegisterImage(&image);
    __wasteBindKernel(&image, "reverse", &stub);
  }
  int *result;
  void *arguments[] = {&result};
  cudaMallocManaged(&result, 64 * sizeof(int));
  cudaError_t error = cudaLaunchKernel(reverse, 1, 64, arguments, 0, nullptr);
  cudaDeviceSynchronize();
  printf("%s %d %d\n", cudaGetErrorName(error), result[0], result[1]);
  return error != cudaSuccess;
}
