// What the emulated devices say about themselves.
#pragma once

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Devices.h"
#include "headers/driver_types.h"

#include <optional>

namespace waste::device {

constexpr int PortableClusterSize = 8;

/// The card whose limits all devices have.
const Card &card();

/// Devices differ only in their UUID and their place on the bus, so for a limit any will do.
const cudaDeviceProp &properties(int Ordinal = 0);
const cudaDeviceProp &propertiesAt(int Place);
std::optional<int> attribute(cudaDeviceAttr Which, int Ordinal = 0);

/// Such as "0000:01:00.0".
std::string busIdAt(int Place);
/// The place that a device with this Id would have, or -1. Nothing if Id is malformed.
std::optional<int> findByBusId(const char *Id);

} // namespace waste::device
