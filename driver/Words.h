// nvcc's rules for commas, quotes and backslashes.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace waste {

using Words = std::vector<std::string>;

/// Splits an options file or NVCC_APPEND_FLAGS at spaces. Double quotes hold a word together, and
/// stay in it unless they enclose all of it: -DA="x y" defines a string.
Words splitArguments(llvm::StringRef Text);

/// Splits the value of a list option at commas outside double quotes, and drops empty items. A
/// backslash stands for the character after it.
Words splitList(llvm::StringRef Text);

/// Splits an item of -Xcompiler as the shell that nvcc hands it to would, but expands nothing.
Words splitLikeShell(llvm::StringRef Text);

/// Removes double quotes that enclose all of Text.
llvm::StringRef unquote(llvm::StringRef Text);

/// One line that a shell would read back as these words.
std::string joinForShell(llvm::ArrayRef<std::string> Command);

} // namespace waste
