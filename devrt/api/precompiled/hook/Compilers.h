// Makes NVIDIA's compilers give code that we can run to whoever asks them for machine code.
#pragma once

#include "devrt/api/precompiled/hook/Exports.h"

namespace waste::hook {

// These are false if the system does not allow the change.

/// If the library is NVIDIA's NVRTC, its cubins will be PTX with source lines.
bool wrapNvrtc(Exports &Library);
/// If it is NVIDIA's nvJitLink, its cubins will hold PTX.
bool wrapJitLink(Exports &Library);

} // namespace waste::hook
