// Makes the host module out of a whole file's IR.
#pragma once

#include "rewriter/frontend/DeviceSide.h"

namespace waste {

/// Turns kernels into stubs, removes device code, and reports what the host still asks of it. If
/// there is device code, the module registers it under the hidden symbol ImageSymbol, which it
/// leaves undefined.
void makeHostSide(Unit &Host, llvm::ArrayRef<DeviceSide> Devices, llvm::StringRef ImageSymbol,
                  const CompileJob &Job, Diagnostics &Diags);

} // namespace waste
