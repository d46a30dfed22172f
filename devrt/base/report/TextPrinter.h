// Findings as a compiler would print them.
#pragma once

#include "devrt/base/report/Finding.h"

#include <optional>
#include <string>

namespace waste::report {

enum class Colors : uint8_t { Off, On };

/// The headline, the source line with a caret if the file can be read, and the notes.
std::string formatFinding(const Finding &Found, Colors Style = Colors::Off);

std::string formatRepeats(Kind What, const Location &Place, uint64_t Count,
                          Colors Style = Colors::Off);

std::optional<std::string> readLine(const Location &Place);

} // namespace waste::report
