// Reads execution and memory spaces off Clang's declarations.
#pragma once

#include "rewriter/frontend/Unit.h"

namespace clang {
class AnnotateAttr;
class Decl;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace waste {

/// Looks at every declaration of the entity, and of the template that it comes from.
const clang::AnnotateAttr *findAnnotation(const clang::Decl &Entity, llvm::StringRef Name);

FunctionTraits functionTraits(const clang::FunctionDecl &Function);

/// The space of the function that Entity is declared in, if it is in one.
std::optional<ExecutionSpace> enclosingSpace(const clang::Decl &Entity);

/// The space that the variable's qualifiers give it.
std::optional<SymbolSpace> memorySpace(const clang::VarDecl &Variable);

} // namespace waste
