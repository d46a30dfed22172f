// Sets Clang up for a job, and runs its actions.
#pragma once

#include "rewriter/job/Diagnostics.h"
#include "rewriter/job/Job.h"

#include <memory>

namespace clang {
class CompilerInvocation;
class Diagnostic;
class DiagnosticConsumer;
class FrontendAction;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace waste {

using Invocation = std::shared_ptr<clang::CompilerInvocation>;

struct Invocations {
  /// nvcc's identity and the user's options, for the host's preprocessing and code generation.
  Invocation AsAsked;

  /// For the rewritten text. These are one object unless an option applies to the host alone.
  Invocation ParseHost, ParseDevice;
};

/// Returns nothing after reporting an argument that Clang refuses.
std::optional<Invocations> makeInvocations(const CompileJob &Job, Diagnostics &Diags);

/// For making an object out of code that is already optimized.
Invocation makePlainInvocation(const std::string &Triple, Diagnostics &Diags);

/// The definitions, as NAME=VALUE, that only the device side has.
std::vector<std::string> deviceMacros(const CompileJob &Job);

/// Returns true for a diagnostic that it has dealt with, and that is not to be reported.
using DiagnosticFilter = llvm::function_ref<bool(const clang::Diagnostic &)>;

/// Returns false if there has been an error.
bool runAction(Invocation Settings, std::unique_ptr<clang::FrontendAction> Action,
               Diagnostics &Diags, DiagnosticFilter Takes = nullptr);

std::unique_ptr<clang::DiagnosticConsumer> forwardTo(Diagnostics &Diags);

/// A message about the place in the user's files that a location stands for.
SourceMessage messageAt(const clang::SourceManager &Sources, clang::SourceLocation Location,
                        const llvm::Twine &Text);

/// The column as an editor counts it, which leaves out a byte order mark.
unsigned visibleColumn(const clang::SourceManager &Sources, clang::SourceLocation FileLocation);

} // namespace waste
