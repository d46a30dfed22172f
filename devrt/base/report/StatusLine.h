// A line on the terminal that is rewritten in place, and gives way to messages.
#pragma once

#include <string>

namespace waste::report {

/// Does nothing while the program is in the background.
void showStatus(const std::string &Text);
void eraseStatus();

} // namespace waste::report
