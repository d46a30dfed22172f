// Reads wastecc's arguments, with those from the environment and from options files.
#pragma once

#include "driver/OptionTable.h"
#include "driver/Words.h"

#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace waste {

/// In the result, lists are split, values are among those allowed, and no option is refused or,
/// unless it is to be forwarded, unknown. Strings must outlive it.
llvm::Expected<llvm::opt::InputArgList> parseCommandLine(const Words &Given,
                                                         llvm::StringSaver &Strings);

/// The value of a true-or-false option.
bool isTrue(const llvm::opt::ArgList &Args, OptionId Option, bool Default);

/// The value of a Numeric option.
unsigned numberOf(const llvm::opt::ArgList &Args, OptionId Option, unsigned Default);

/// Prints a warning about the command line, unless it has -w.
void warn(const llvm::opt::ArgList &Args, const llvm::Twine &Message);

} // namespace waste
