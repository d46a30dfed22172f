// The statuses that cuBLAS and cuBLASLt share.
#pragma once

#include "devrt/libraries/algebra/Call.h"

#include <algorithm>

namespace waste::blas {

inline cublasStatus_t statusOf(algebra::Outcome Result) {
  constexpr std::array Statuses = {CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE,
                                   CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_EXECUTION_FAILED};
  return Statuses[static_cast<size_t>(Result)];
}

inline cublasStatus_t require(bool IsValid) {
  return IsValid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

struct StatusWords {
  cublasStatus_t Status;
  const char *Name, *Text;
};

inline StatusWords wordsFor(cublasStatus_t Status) {
#define WASTE_STATUS(Name, Text) {CUBLAS_STATUS_##Name, "CUBLAS_STATUS_" #Name, Text}
  constexpr StatusWords All[] = {WASTE_STATUS(SUCCESS, "success"),
                                 WASTE_STATUS(NOT_INITIALIZED, "the handle is not a live one"),
                                 WASTE_STATUS(ALLOC_FAILED, "there is not enough memory"),
                                 WASTE_STATUS(INVALID_VALUE, "an argument is not valid"),
                                 WASTE_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
                                 WASTE_STATUS(MAPPING_ERROR, "a copy failed"),
                                 WASTE_STATUS(EXECUTION_FAILED, "the routine could not run"),
                                 WASTE_STATUS(INTERNAL_ERROR, "the library failed"),
                                 WASTE_STATUS(NOT_SUPPORTED, "this is not supported"),
                                 WASTE_STATUS(LICENSE_ERROR, "a license is missing")};
#undef WASTE_STATUS
  const auto *const Found = std::ranges::find(All, Status, &StatusWords::Status);
  return Found != std::end(All) ? *Found
                                : StatusWords{Status, "unrecognized status", "unrecognized status"};
}

// A setting of the context behind a handle, which is null if the handle is bad.

template <class Context, class Value>
cublasStatus_t set(const std::shared_ptr<Context> &Known, Value Context::*Setting, Value New,
                   bool IsValid) {
  if (Known && IsValid)
    *Known.*Setting = New;
  return Known ? require(IsValid) : CUBLAS_STATUS_NOT_INITIALIZED;
}

template <class Context, class Value>
cublasStatus_t get(const std::shared_ptr<Context> &Known, Value Context::*Setting, Value *Result) {
  if (Known && Result)
    *Result = *Known.*Setting;
  return Known ? require(Result) : CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace waste::blas
