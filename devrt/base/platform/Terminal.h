// The terminal that standard error may go to.
#pragma once

#include <cstddef>
#include <string_view>

namespace waste::platform {

/// Whether standard error is a terminal that understands escape codes.
bool hasTerminal();
/// Whether standard input and output are both terminals, so that someone can answer a prompt.
bool isInteractive();
bool isInBackground();

/// In columns.
size_t terminalWidth();
/// Goes round stderr's buffer and its lock. False if nothing was written.
bool writeToTerminal(std::string_view Text);

} // namespace waste::platform
