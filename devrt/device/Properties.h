// What the emulated devices say about themselves.
#pragma once

#include "devrt/device/Devices.h"
#include "devrt/options/Cards.h"
#include "headers/driver_types.h"

#include <optional>

namespace waste::device {

/// The card whose limits all devices have.
const Card &card();

const cudaDeviceProp &properties(int Ordinal = current());
std::optional<int> attribute(cudaDeviceAttr Which, int Ordinal = current());

} // namespace waste::device
