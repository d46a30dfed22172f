// The emulated devices, and which of them a program sees.
#pragma once

#include "devrt/base/options/Options.h"

#include <array>

namespace waste::device {

/// All that are installed, so more than any ordinal.
inline int count() { return runOptions().DeviceCount; }

/// Those that CUDA_VISIBLE_DEVICES shows. The first call reads it, and so must come from a call of
/// CUDA's, since a program may set it until then.
int visibleCount();
/// Whether none is visible because the variable names one twice.
bool isNamedTwice();
inline bool exists(int Ordinal) { return Ordinal >= 0 && Ordinal < visibleCount(); }

/// A device's place among those installed, which is its index in NVML.
int placeOf(int Ordinal);
/// -1 if that device is hidden, or CUDA has not been called yet.
int ordinalAt(int Place);

std::array<char, 16> uuidAt(int Place);
/// Such as "GPU-77617374-6563-632d-6465-766963652d30".
std::string uuidTextAt(int Place);

} // namespace waste::device
