// Phrases that many reports share.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <string>

namespace waste::report {

/// Such as "1 byte" or "4 bytes".
inline std::string counted(uint64_t Count, const std::string &Noun) {
  return std::to_string(Count) + " " + Noun + (Count == 1 ? "" : "s");
}

inline std::string hex(uint64_t Value) {
  std::array<char, 16> Digits{};
  return "0x" +
         std::string(Digits.begin(), std::to_chars(Digits.begin(), Digits.end(), Value, 16).ptr);
}

/// Such as "(5,0,0)".
inline std::string triple(abi::Dim3 Value) {
  return "(" + std::to_string(Value.X) + "," + std::to_string(Value.Y) + "," +
         std::to_string(Value.Z) + ")";
}

} // namespace waste::report
