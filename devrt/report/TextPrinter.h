// Findings as a compiler would print them.
#pragma once

#include "devrt/report/Finding.h"

#include <string>

namespace waste::report {

/// The headline, the source line with a caret if the file can be read, and the notes.
std::string formatFinding(const Finding &Found);

std::string formatRepeats(Kind What, const Location &Place, uint64_t Count);

} // namespace waste::report
