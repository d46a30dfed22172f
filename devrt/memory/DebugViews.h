// Lets a debugger read device memory at its device address.
//
// Under --gdb, real memory is mapped a second time at that address, with no access allowed. Host
// code still faults there, but Linux lets a debugger read any page.
#pragma once

#include "devrt/base/platform/Pages.h"
#include "devrt/memory/DeviceView.h"

namespace waste::memory {

/// How to map real memory, so that it can have such a view.
platform::Sharing backingSharing();

/// A device address must equal its real one modulo this.
uint64_t addressAlignment();

/// The range's pages of addresses must be its alone.
void showToDebugger(const Region &Range);
void hideFromDebugger(const Region &Range);

} // namespace waste::memory
