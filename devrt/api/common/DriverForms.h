// Finds the functions of the driver API by name, which a program may do through either API.
#pragma once

#include "headers/driver_types.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace waste::api {

struct DriverForm {
  std::string_view Name; ///< Without a version.
  int ReplacedIn;
  void *Plain, *PerThread; ///< Null if we lack it.
};

/// Made from driver/Functions.txt, and in its order.
std::span<const DriverForm> driverForms();

/// Gives the form that the function had in that version of CUDA. Not finding it is no error.
cudaError_t findDriverForm(const char *Name, void **Address, int Version, uint64_t Flags,
                           cudaDriverEntryPointQueryResult *Status);

} // namespace waste::api
