// Whether the kernels in a program or a library can run.
#pragma once

#include "driver/doctor/Diagnosis.h"

namespace waste::doctor {

/// Returns whether the file has any. A library's may never be launched, and so draw only warnings.
bool examineKernels(const std::string &Path, bool IsLibrary, Diagnosis &Result);

} // namespace waste::doctor
