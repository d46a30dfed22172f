// Makes NVIDIA's compilers give code that we can run to whoever asks them for machine code.
#pragma once

#include "devrt/core/binary/ElfFile.h"

namespace waste::hook {

/// If the object, which is loaded at Base and not yet relocated, is NVIDIA's NVRTC, its cubins will
/// be PTX with source lines. False if the system does not allow that.
bool wrapNvrtc(const binary::ElfFile &File, char *Base);

} // namespace waste::hook
