// Looking at and editing IR in ways that both sides need.
#pragma once

#include "rewriter/ir/SourcePlace.h"
#include "rewriter/job/Diagnostics.h"

namespace llvm {
class Function;
class GlobalObject;
class GlobalValue;
class IRBuilderBase;
class Module;
class Type;
class Value;
} // namespace llvm

namespace waste {

/// The warning about a call from one side to the other. nvcc's -Werror knows it by this name.
constexpr llvm::StringLiteral CrossCallWarning = "cross-execution-space-call";

/// The symbol's name as the user would write it.
std::string sourceName(const llvm::GlobalValue &Symbol);
std::string quotedName(const llvm::GlobalValue &Symbol);

/// A message about the first instruction that uses Subject, or about no place if none does.
SourceMessage messageAtUse(const llvm::Value &Subject, const llvm::Twine &Text);

/// Calls a function of the runtime or the C library, and declares it if need be.
llvm::Value *callByName(llvm::IRBuilderBase &Builder, llvm::StringRef Name, llvm::Type *Result,
                        llvm::ArrayRef<llvm::Value *> Arguments);

void makeDeclaration(llvm::Function &Subject);
void makeInternal(llvm::GlobalObject &Symbol);
void eraseGlobal(llvm::Module &Code, llvm::StringRef Name);
void removeUnusedSymbols(llvm::Module &Code);

/// The parse turns float-to-integer casts into saturating intrinsics, only because Clang would fold
/// a plain cast of a constant that is out of range to poison. This turns them back.
void restorePlainCasts(llvm::Module &Code, bool EvenOfConstants);

} // namespace waste
