// The x86-64 levels. Kernels are compiled for a level, so one number says where they can run.
#pragma once

#include <array>
#include <string_view>

namespace waste::abi {

constexpr unsigned Avx2Level = 3, Avx512Level = 4;
constexpr std::array<std::string_view, 4> CpuLevelNames = {"x86-64", "x86-64-v2", "x86-64-v3",
                                                           "x86-64-v4"};

/// 0 if Name is not a level.
inline unsigned parseCpuLevel(std::string_view Name) {
  for (unsigned I = 0; I < CpuLevelNames.size(); ++I)
    if (CpuLevelNames[I] == Name)
      return I + 1;
  return 0;
}

inline unsigned hostCpuLevel() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
    return 1;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return 2;
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq"))
    return Avx2Level;
  return Avx512Level;
}

} // namespace waste::abi
