// Prints a call of the driver API with the result that it returns.
#include <cstdio>
#include <cuda.h>

inline const char* nameOf(CUresult result) {
  const char* name = "no name";
  cuGetErrorName(result, &name);
  return name;
}
#define SHOW(call) printf("%s: %s\n", #call, nameOf(call))
