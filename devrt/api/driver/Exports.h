// Finds the functions of the driver API by name.
#pragma once

#include "headers/driver_types.h"

#include <cstdint>

namespace waste::driver {

/// Gives the form that the function had in that version of CUDA. Not finding it is no error.
cudaError_t getProcAddress(const char *Name, void **Address, int Version, uint64_t Flags,
                           cudaDriverEntryPointQueryResult *Status);

} // namespace waste::driver
