// Reads PTX 1.0 to 9.0. It knows the grammar, and nothing of single instructions.
#pragma once

#include "devrt/ptx/Syntax.h"

namespace waste::ptx {

// Far above what compilers write. Anything larger is refused.
constexpr size_t MaxTextSize = size_t{1} << 30;
constexpr uint64_t MaxVariableSize = uint64_t{1} << 40, MaxInitializerSize = uint64_t{1} << 28;

// These throw a Problem.
/// Only finds where the bodies of functions are.
syntax::Module parseModule(std::string_view Text);
void parseBody(syntax::Function &Skimmed);
/// The text of an `asm` statement, whose braces need not balance.
std::vector<syntax::Statement> parseStatements(std::string_view Text);

} // namespace waste::ptx
