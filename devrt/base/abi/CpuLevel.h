// The kinds of CPU that kernels are compiled for. An image stores its level, which counts rows from
// 1. Within an architecture, a level runs the code of those before it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace waste::abi {

enum CpuLevel : uint8_t { NoLevel, Sse2Level, Sse4Level, Avx2Level, Avx512Level, NeonLevel };

constexpr std::string_view CpuLevelNames[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4",
                                              "armv8-a"};

constexpr std::string_view nameOfCpuLevel(unsigned Level) { return CpuLevelNames[Level - 1]; }

constexpr bool runsCodeOf(unsigned Cpu, unsigned Code) {
  return Code != NoLevel && Code <= Cpu && (Code >= NeonLevel) == (Cpu >= NeonLevel);
}

constexpr CpuLevel parseCpuLevel(std::string_view Name) {
  for (unsigned Level = 1; Level <= std::size(CpuLevelNames); ++Level)
    if (nameOfCpuLevel(Level) == Name)
      return static_cast<CpuLevel>(Level);
  return NoLevel;
}

/// For a message.
inline std::string listCpuLevels() {
  std::string List;
  for (std::string_view Name : CpuLevelNames)
    List.append(List.empty()                          ? ""
                : Name == std::end(CpuLevelNames)[-1] ? " or "
                                                      : ", ")
        .append(Name);
  return List;
}

} // namespace waste::abi
