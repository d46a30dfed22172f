#include "rewriter/job/ClangRelease.h"

#include "clang/AST/Expr.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace waste {
namespace {

BackendAction actionFor(const llvm::raw_pwrite_stream *Out) {
  return Out ? Backend_EmitObj : Backend_EmitNothing;
}

} // namespace

#if LLVM_VERSION_MAJOR < 21

IntrusiveRefCntPtr<DiagnosticsEngine>
makeDiagnosticsEngine(std::unique_ptr<DiagnosticConsumer> Consumer) {
  return new DiagnosticsEngine(new DiagnosticIDs, new DiagnosticOptions, Consumer.release());
}

void runClangBackend(llvm::Module &Code, const CompilerInvocation &Settings,
                     DiagnosticsEngine &Engine, std::unique_ptr<raw_pwrite_stream> Out) {
  const BackendAction Action = actionFor(Out.get());
  EmitBackendOutput(Engine, Settings.getHeaderSearchOpts(), Settings.getCodeGenOpts(),
                    Settings.getTargetOpts(), Settings.getLangOpts(), Code.getDataLayoutStr(),
                    &Code, Action, llvm::vfs::getRealFileSystem(), std::move(Out));
}

std::string textOf(const GCCAsmStmt &Statement) {
  return Statement.getAsmString()->getString().str();
}

SourceLocation placeOfText(const GCCAsmStmt &Statement) {
  return Statement.getAsmString()->getBeginLoc();
}

void setText(GCCAsmStmt &Statement, StringLiteral *Text) { Statement.setAsmString(Text); }

#else

IntrusiveRefCntPtr<DiagnosticsEngine>
makeDiagnosticsEngine(std::unique_ptr<DiagnosticConsumer> Consumer) {
  // An engine only refers to its options, and threads make their own engines.
  static thread_local DiagnosticOptions Defaults;
  return new DiagnosticsEngine(new DiagnosticIDs, Defaults, Consumer.release());
}

void runClangBackend(llvm::Module &Code, const CompilerInvocation &Settings,
                     DiagnosticsEngine &Engine, std::unique_ptr<raw_pwrite_stream> Out) {
  const BackendAction Action = actionFor(Out.get());
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Settings));
  Compiler.setDiagnostics(&Engine);
  emitBackendOutput(Compiler, Compiler.getCodeGenOpts(), Code.getDataLayoutStr(), &Code, Action,
                    llvm::vfs::getRealFileSystem(), std::move(Out));
}

std::string textOf(const GCCAsmStmt &Statement) { return Statement.getAsmString(); }

SourceLocation placeOfText(const GCCAsmStmt &Statement) {
  return Statement.getAsmStringExpr()->getBeginLoc();
}

void setText(GCCAsmStmt &Statement, StringLiteral *Text) { Statement.setAsmStringExpr(Text); }

#endif

} // namespace waste
