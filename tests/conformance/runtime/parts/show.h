// Prints a call with the error that it returns, and clears the last error.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())
