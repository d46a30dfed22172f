// The options of Options.td, as llvm::opt sees them.
#pragma once

#include "driver/Help.h"

#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"

namespace waste {

enum OptionId : unsigned {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "driver/Options.inc"
#undef OPTION
};

/// Explained in Options.td. The lowest bits are llvm::opt's own.
enum OptionFlag : unsigned { CommaList = 1 << 4, Repeatable = 1 << 5, Numeric = 1 << 6 };

const llvm::opt::OptTable &compilerOptions();

/// Empty if the option takes any value.
llvm::SmallVector<llvm::StringRef> allowedValues(const llvm::opt::Option &Option);

/// "; did you mean '...'?" if an option's spelling is at most MaxEdits away from Word.
std::string suggestOption(llvm::StringRef Word, unsigned MaxEdits);

std::vector<HelpSection> compilerHelp();

} // namespace waste
