// Explains the segmentation fault of host code that uses a device pointer.
#pragma once

namespace waste::api {

/// Only the first call has an effect. Faults are passed on to the handler that was there before.
void installSegfaultHandler();

} // namespace waste::api
