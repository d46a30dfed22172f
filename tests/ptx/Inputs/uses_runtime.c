#include <stdio.h>
#include <string.h>

int cudaRuntimeGetVersion(int *), cudaNoSuchFunction(void), cudaGetDeviceProperties(void *, int),
    cudaPointerGetAttributes(void *, void *);

__attribute__((noinline, visibility("hidden"))) int cudaHelperOfTheProgram(void) { return 7; }

static int bytes_written(const unsigned char *bytes) {
  int count = 2048;
  while (count && bytes[count - 1] == 0xaa)
    --count;
  return count;
}

/* As early as the registration of kernels. */
__attribute__((constructor)) static void report(void) {
  int version = 0, properties[512];
  unsigned char attributes[2048];
  memset(attributes, 0xaa, sizeof attributes);
  memset(properties, 0xaa, sizeof properties);
  int error = cudaRuntimeGetVersion(&version);
  cudaGetDeviceProperties(properties, 0);
  cudaPointerGetAttributes(attributes, &version);
  printf("error %d, CUDA %d, major %d, sizes %d %d, own %d\n", error, version / 1000, properties[90],
         bytes_written((unsigned char *)properties), bytes_written(attributes), cudaHelperOfTheProgram());
#ifndef SHARED_RUNTIME
  printf("unknown %d\n", cudaNoSuchFunction());
#endif
}

int main(void) { return 0; }
