// printf for GPUs that had none. A kernel's calls are kept until the host displays them.
#pragma GCC system_header
#if __has_include_next(<cuPrintf.cuh>) /* A project's own copy wins. */
#include_next <cuPrintf.cuh>
#elif !defined(CUPRINTF_H)
#define CUPRINTF_H

#include <stdio.h>
#include <string.h>

#define CUPRINTF_UNRESTRICTED -1

namespace __waste {

/// One call. Its format and its strings lie in `text`, cut short if they do not fit.
struct PrintfCall {
  enum { MaxArguments = 10, TextSize = 256 };

  /// A string's integer is its offset in the text.
  struct Argument {
    long long integer;
    double real;
  } arguments[MaxArguments];
  int block, thread, count, used;
  char text[TextSize];

  __device__ int keep(const char *string) {
    const int start = used;
    while (used < TextSize - 1 && (text[used++] = *string++) != 0) {
    }
    return start;
  }

  template <class TValue> __device__ void add(TValue value) {
    arguments[count++] = {(long long)value, (double)value};
  }
  template <class TValue> __device__ void add(TValue *pointer) { add((long long)pointer); }
  __device__ void add(const char *string) { add(keep(string ? string : "(null)")); }
  __device__ void add(char *string) { add((const char *)string); }

  void print(FILE *to) const {
    int next = 0;
    for (const char *rest = text; *rest != 0;) {
      if (*rest != '%' || rest[1] == '%' || next == count) {
        rest += rest[0] == '%' && rest[1] == '%';
        fputc(*rest++, to);
        continue;
      }
      const int options = 1 + int(strspn(rest + 1, "-+ #.0123456789"));
      const int modifiers = int(strspn(rest + options, "hlLzjt"));
      const char kind = rest[options + modifiers];
      if (kind == 0)
        return;
      const bool isLong = strchr("diouxX", kind) && modifiers != 0 && rest[options] != 'h';
      char format[TextSize + 4];
      snprintf(format, sizeof format, "%.*s%s%c", options, rest, isLong ? "ll" : "", kind);
      rest += options + modifiers + 1;
      const Argument &given = arguments[next++];
      if (kind == 's')
        fprintf(to, format, text + (unsigned long long)given.integer % TextSize);
      else if (strchr("aAeEfFgG", kind))
        fprintf(to, format, given.real);
      else if (strchr("cdiouxXp", kind))
        fprintf(to, format, given.integer);
    }
  }
};

/// A ring, in which new calls replace the oldest.
static __device__ struct PrintfState {
  PrintfCall *calls;
  unsigned capacity, made;
  int onlyThread, onlyBlock;
} printfState;

} // namespace __waste

template <class... TValues> static __device__ int cuPrintf(const char *format, TValues... values) {
  static_assert(sizeof...(values) <= __waste::PrintfCall::MaxArguments,
                "cuPrintf takes up to 10 values");
  __waste::PrintfState &state = __waste::printfState;
  const int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  if (!state.calls || (state.onlyThread >= 0 && state.onlyThread != thread) ||
      (state.onlyBlock >= 0 && state.onlyBlock != block))
    return 0;
  __waste::PrintfCall &call = state.calls[atomicAdd(&state.made, 1) % state.capacity];
  call.block = block;
  call.thread = thread;
  call.count = call.used = 0;
  call.keep(format);
  const int inOrder[] = {0, (call.add(values), 0)...};
  return call.used + inOrder[0];
}

static __device__ inline void cuPrintfRestrict(int thread, int block) {
  atomicExch(&__waste::printfState.onlyThread, thread);
  atomicExch(&__waste::printfState.onlyBlock, block);
}

static inline void cudaPrintfEnd() {
  __waste::PrintfState state = {}, none = {};
  cudaMemcpyFromSymbol(&state, __waste::printfState, sizeof state);
  cudaFree(state.calls);
  cudaMemcpyToSymbol(__waste::printfState, &none, sizeof none);
}

/// Makes room for a call for each 256 bytes of the size.
static inline cudaError_t cudaPrintfInit(size_t size = 1048576) {
  cudaPrintfEnd();
  __waste::PrintfState state = {0, unsigned(size / 256 + 1), 0, CUPRINTF_UNRESTRICTED,
                                CUPRINTF_UNRESTRICTED};
  const size_t bytes = state.capacity * sizeof(__waste::PrintfCall);
  if (cudaMalloc(&state.calls, bytes) != cudaSuccess ||
      cudaMemset(state.calls, 0, bytes) != cudaSuccess)
    return cudaErrorInitializationError;
  return cudaMemcpyToSymbol(__waste::printfState, &state, sizeof state);
}

static inline cudaError_t cudaPrintfDisplay(void *file = 0, bool showThread = false) {
  FILE *to = file ? static_cast<FILE *>(file) : stdout;
  __waste::PrintfState state = {};
  cudaDeviceSynchronize();
  if (cudaMemcpyFromSymbol(&state, __waste::printfState, sizeof state) != cudaSuccess ||
      !state.calls)
    return cudaErrorMissingConfiguration;
  for (unsigned i = state.made > state.capacity ? state.made - state.capacity : 0; i < state.made;
       ++i) {
    __waste::PrintfCall call;
    cudaMemcpy(&call, state.calls + i % state.capacity, sizeof call, cudaMemcpyDeviceToHost);
    if (showThread)
      fprintf(to, "[%d, %d]: ", call.block, call.thread);
    call.print(to);
  }
  state.made = 0;
  return cudaMemcpyToSymbol(__waste::printfState, &state, sizeof state);
}

#endif
