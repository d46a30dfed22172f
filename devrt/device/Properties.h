// What the emulated device says about itself.
#pragma once

#include "headers/driver_types.h"

#include <optional>

namespace waste::device {

constexpr int Count = 1;

inline bool exists(int Ordinal) { return Ordinal >= 0 && Ordinal < Count; }

const cudaDeviceProp &properties();
std::optional<int> attribute(cudaDeviceAttr Which);

} // namespace waste::device
