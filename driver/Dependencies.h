// Make rules for the -M family, in nvcc's layout, which FindCUDA depends on.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace waste {

struct DependencyJob {
  struct Rule {
    std::string Target;       ///< Escaped for Make.
    std::string FromCompiler; ///< A file with one rule in GCC's layout.
  };

  std::vector<Rule> Rules;
  std::string Output; ///< "-" for stdout.
  bool EmptyRuleForEachHeader = false;
};

llvm::Error writeDependencies(const DependencyJob &Job);

std::string escapeForMake(llvm::StringRef Path);

} // namespace waste
