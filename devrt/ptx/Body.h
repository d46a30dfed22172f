// Expands the statements of a function or of an `asm` statement.
#pragma once

#include "devrt/ptx/Expansion.h"

namespace waste::ptx {

/// Where in the user's source a line of PTX belongs, given the last `.loc` if there was one.
using Locator = std::function<Place(uint32_t Line, const syntax::Location *Last)>;

using LabelNumbers = std::map<const syntax::Statement *, uint32_t>;

/// Returns the number of each label that the body defines. Throws a Problem.
LabelNumbers expandBody(Expansion &E, const std::vector<syntax::Statement> &Body,
                        const Locator &Locate);

} // namespace waste::ptx
