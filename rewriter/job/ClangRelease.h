// All that differs between the interfaces of the releases of Clang that we build with.
#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace clang {
class CompilerInvocation;
class DiagnosticConsumer;
class DiagnosticsEngine;
class GCCAsmStmt;
class SourceLocation;
class StringLiteral;
} // namespace clang

namespace waste {

llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine>
makeDiagnosticsEngine(std::unique_ptr<clang::DiagnosticConsumer> Consumer);

/// Runs the optimizer, and with Out also the code generator.
void runClangBackend(llvm::Module &Code, const clang::CompilerInvocation &Settings,
                     clang::DiagnosticsEngine &Engine,
                     std::unique_ptr<llvm::raw_pwrite_stream> Out);

std::string textOf(const clang::GCCAsmStmt &Statement);
clang::SourceLocation placeOfText(const clang::GCCAsmStmt &Statement);
void setText(clang::GCCAsmStmt &Statement, clang::StringLiteral *Text);

} // namespace waste
