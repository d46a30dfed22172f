// Names the limit that a process has run into, when it runs out of memory.
#pragma once

#include <string>

namespace waste::report {

/// Such as "'ulimit -v' keeps the process to 200 MiB"; empty if there is no such limit.
std::string describeMemoryLimit();

} // namespace waste::report
