// How a tool that starts a program, and speaks for it, gets its findings.
#pragma once

namespace waste::report {

/// Names a folder, in which each process then keeps a JSON report named PID.json. Findings are not
/// printed, and only a kernel that cannot run changes the exit status.
constexpr const char *RelayVariable = "WASTE_RELAY_FOLDER";

} // namespace waste::report
