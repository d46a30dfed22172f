// What the driver API adds to a call: it insists on cuInit and on a context, and has its own types.
#pragma once

#include "devrt/api/common/DriverForms.h"
#include "devrt/api/driver/Implementations.h"
#include "devrt/api/driver/OlderForms.h"
#include "devrt/api/driver/Twins.h"

namespace waste::driver {

/// Why the call cannot go ahead.
cudaError_t admit(const char *Name, api::Needs Wanted);
cudaError_t refuse(const char *Name, const void *Caller);
CUresult finish(cudaError_t Error);

} // namespace waste::driver
