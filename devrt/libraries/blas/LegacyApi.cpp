// The entry points of cuBLAS that take no handle.
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/blas/Routines.h"
#include "devrt/libraries/blas/Status.h"
#include "headers/cublas.h"

#include <atomic>
#include <cctype>
#include <utility>

using namespace waste;
using namespace waste::blas;

namespace {

std::atomic<cudaStream_t> KernelStream = nullptr;
thread_local cublasStatus_t LastError = CUBLAS_STATUS_SUCCESS;

/// Becomes whichever option a routine takes in its place; an invalid one if it names none.
struct Letter {
  char Given;

  operator Op() const { return among<Op>("NTC"); }
  operator Fill() const { return among<Fill>("LU"); }
  operator Side() const { return among<Side>("LR"); }
  operator Diag() const { return among<Diag>("NU"); }

  template <class Option> Option among(std::string_view Letters) const {
    const auto Upper = static_cast<char>(std::toupper(Given));
    return static_cast<Option>(std::min(Letters.find(Upper), Letters.size()));
  }
};

/// An argument as the second version takes it.
template <class Value> auto modern(const Value &Given) {
  if constexpr (std::is_same_v<Value, char>)
    return Letter{Given};
  else if constexpr (std::is_pointer_v<Value> || std::is_integral_v<Value>)
    return Given;
  else
    return &Given;
}

template <Name Routine, auto Implementation, class Element, class... Parameters>
void enter(Parameters... Given) {
  Call C(Routine.Text, KernelStream, TypeOf<Element>);
  if (const cublasStatus_t Status = statusOf(Implementation(C, modern(Given)...)))
    LastError = Status;
}

template <Name Routine, auto Implementation, class Element, class Result, class... Parameters>
Result enterForResult(Parameters... Given) {
  Result Value{};
  enter<Routine, Implementation, Element>(Given..., &Value);
  return Value;
}

} // namespace

cublasStatus cublasInit() { return CUBLAS_STATUS_SUCCESS; }
cublasStatus cublasShutdown() { return cublasSetKernelStream(nullptr); }
cublasStatus cublasGetError() { return std::exchange(LastError, CUBLAS_STATUS_SUCCESS); }
cublasStatus cublasGetVersion(int *Version) { return cublasGetVersion_v2(nullptr, Version); }

cublasStatus cublasSetKernelStream(cudaStream_t Stream) {
  KernelStream = Stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasAlloc(int Count, int ElementSize, void **Memory) {
  if (Count <= 0 || ElementSize <= 0 || !Memory)
    return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(Memory, size_t(Count) * ElementSize) == cudaSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus cublasFree(void *Memory) {
  return cudaFree(Memory) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

#define WASTE_PROCEDURE(Name, Implementation, Element, ...)                                        \
  WASTE_EXPORT_INSTANCE(Name, enter<#Name, blas::Implementation, Element>)
#define WASTE_FUNCTION(Name, Implementation, Element, Result, ...)                                 \
  WASTE_EXPORT_INSTANCE(Name, enterForResult<#Name, blas::Implementation, Element, Result>)

WASTE_BLAS_LEGACY(WASTE_PROCEDURE, WASTE_FUNCTION)
