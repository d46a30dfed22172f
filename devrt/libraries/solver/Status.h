// The statuses of cuSOLVER's functions.
#pragma once

#include "devrt/libraries/algebra/Call.h"
#include "headers/cusolver_common.h"

#include <array>

namespace waste::solver {

using namespace algebra;

inline cusolverStatus_t require(bool IsValid) {
  return IsValid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

template <class Value> cusolverStatus_t give(Value *Result, std::type_identity_t<Value> Given) {
  if (Result)
    *Result = Given;
  return require(Result);
}

inline cusolverStatus_t statusOf(cusolverStatus_t Status) { return Status; }

inline cusolverStatus_t statusOf(Outcome Result) {
  constexpr std::array Statuses = {CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_INVALID_VALUE,
                                   CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_EXECUTION_FAILED};
  return Statuses[static_cast<size_t>(Result)];
}

} // namespace waste::solver
