// For SegfaultHandler.cpp, until it calls platform::catchFaults.
#pragma once

#include "devrt/base/platform/OwnSignals.h"

namespace waste::stream {
using platform::passToProgram;
using platform::takeSignal;
} // namespace waste::stream
