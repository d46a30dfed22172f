// Joins modules into one program, and expands their functions.
#pragma once

#include "devrt/ptx/Program.h"
#include "devrt/ptx/Syntax.h"

#include <span>

namespace waste::ptx {

/// Throws a Problem if the modules clash. What is wrong within a function becomes its flaw.
Program link(std::span<const syntax::Module> Modules);

} // namespace waste::ptx
