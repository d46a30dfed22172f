// The statuses of cuSPARSE's functions that only read or change a setting.
#pragma once

#include "headers/cusparse.h"

#include <memory>

namespace waste::sparse {

inline cusparseStatus_t require(bool IsValid) {
  return IsValid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

template <class To, class From> cusparseStatus_t give(To *Result, From Value) {
  if (Result)
    *Result = Value;
  return require(Result);
}

template <class Object, class Value>
cusparseStatus_t set(const std::shared_ptr<Object> &Of, Value Object::*Member, Value New) {
  return give(Of ? &(*Of.*Member) : nullptr, New);
}

template <class Object, class Value, class To>
cusparseStatus_t get(const std::shared_ptr<Object> &Of, Value Object::*Member, To *Result) {
  return Of ? give(Result, *Of.*Member) : CUSPARSE_STATUS_INVALID_VALUE;
}

} // namespace waste::sparse
