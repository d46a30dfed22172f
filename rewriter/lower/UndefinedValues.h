#pragma once

namespace waste {

class KernelCopy;

/// Makes a kernel report the undefined values that it comes to depend on.
void followUndefinedValues(KernelCopy &Kernel);

} // namespace waste
