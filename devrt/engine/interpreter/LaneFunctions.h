// Operations on all lanes of a warp at once. A register is an array with an element for each lane,
// in which a predicate takes a byte.
#pragma once

#include <cstdint>

namespace waste::interpreter {

/// Out may be one of the arguments. An operation that reads memory works on one lane, to whose
/// elements all these point.
using LaneFunction = void (*)(char *Out, const char *const *Arguments);

/// For an index in ptx::operations().
LaneFunction laneFunctionOf(uint32_t Operation);
LaneFunction resizer(unsigned FromBytes, unsigned ToBytes, bool KeepsSign);

/// Copies the elements of the lanes that are named.
void blend(char *To, const char *From, unsigned Bytes, uint32_t Lanes);
/// The lanes whose predicate is true.
uint32_t lanesWhere(const char *Predicate);

/// Calls Visit with a value of the unsigned type of this size.
template <class Visitor>
[[gnu::always_inline]] inline auto withTypeOfSize(unsigned Bytes, Visitor Visit) {
  switch (Bytes) {
  case 1:
    return Visit(uint8_t{});
  case 2:
    return Visit(uint16_t{});
  case 4:
    return Visit(uint32_t{});
  case 8:
    return Visit(uint64_t{});
  default:
    return Visit(__uint128_t{});
  }
}

} // namespace waste::interpreter
