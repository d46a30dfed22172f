// GCC's built-in functions for one processor that Clang has under another name.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace waste {

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> BuiltinsOfGcc[] = {
    {"__builtin_ia32_sbb_u32", "__builtin_ia32_subborrow_u32"},
    {"__builtin_ia32_sbb_u64", "__builtin_ia32_subborrow_u64"},
    {"__builtin_ia32_rolqi", "__builtin_rotateleft8"},
    {"__builtin_ia32_rolhi", "__builtin_rotateleft16"},
    {"__builtin_ia32_rorqi", "__builtin_rotateright8"},
    {"__builtin_ia32_rorhi", "__builtin_rotateright16"}};

} // namespace waste
