// What host code that is built with -fsanitize needs, to work with the runtime and GCC's libraries.
#pragma once

namespace clang {
struct SanitizerSet;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace waste {

/// Host has been instrumented. All that this adds is weak, so a program's own definitions win.
void addSanitizerSupport(llvm::Module &Host, const clang::SanitizerSet &Sanitizers);

} // namespace waste
