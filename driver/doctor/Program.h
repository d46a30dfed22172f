// Whether a program or a library can be loaded under `waste`, and all that it needs with it.
#pragma once

#include "driver/doctor/Diagnosis.h"

namespace waste::doctor {

/// The file must be ELF. None of its code is run.
void examineProgram(const std::string &Path, Diagnosis &Result);

} // namespace waste::doctor
