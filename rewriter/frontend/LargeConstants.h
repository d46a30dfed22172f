// Initializers that are constant, but too large for Clang to find that out.
#pragma once

namespace clang {
class VarDecl;
} // namespace clang

namespace waste {

/// If the variable's initializer is such a one, puts its value in its place and returns true.
bool foldLargeInitializer(clang::VarDecl &Variable);

} // namespace waste
