// The files on the command line, and what each is.
#pragma once

#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace waste {

enum class InputKind : uint8_t { Cuda, C, Cpp, Object, Library, Program };

struct Input {
  std::string Path;
  InputKind Kind;

  bool isSource() const { return Kind <= InputKind::Cpp; }
};

/// What the name of a file says of it. A name that says nothing is that of a program.
InputKind kindByName(llvm::StringRef Path);

/// There is at least one, all exist, and a program comes alone and with --run.
llvm::Expected<std::vector<Input>> findInputs(const llvm::opt::ArgList &Args);

/// As `nvcc .c -Xcompiler -dumpversion` does. The source need not exist, and nothing is linked.
bool asksHostCompilerQuestion(const llvm::opt::ArgList &Args);

} // namespace waste
