// What --profile and --timeline leave behind when a run ends.
#pragma once

#include "devrt/base/report/Log.h"

#include <span>

namespace waste::profile {

/// Settles the files' paths, before the program can change its folder.
void nameOutputs();

/// Prints the summary and writes the files. Returns false, and says why, if one cannot be written.
bool writeOutputs(std::span<const report::LogEntry> Findings);

} // namespace waste::profile
