// Jumps from one `asm` statement of a function to a label in another.
#pragma once

#include "devrt/ptx/InlineStatements.h"
#include "rewriter/ptx/StepTranslator.h"

namespace waste {

class AsmJumps {
public:
  struct Statement {
    llvm::CallInst *Call;
    std::string Text;
  };

  struct Ends {
    ptx::InlineStatements::Labels Exits, Entries;
    /// What is stored to say that a jump to such a label is under way.
    std::map<std::string, uint32_t> ExitCodes, EntryCodes;
  };

  /// Joins the statements, which are all those of one function, in the order of the source.
  explicit AsmJumps(llvm::ArrayRef<Statement> Statements);

  Ends &endsOf(const llvm::CallInst &Call) { return ByStatement[&Call]; }

  /// These go before and after the steps of a statement, once its labels have their numbers.
  void enter(const Ends &Own, StepTranslator &Translator, llvm::IRBuilderBase &B) const;
  void leave(const Ends &Own, StepTranslator &Translator, llvm::IRBuilderBase &B) const;

  /// Call it when all statements are expanded.
  void finish() const;

private:
  void join(llvm::CallInst &From, llvm::CallInst &To, const std::string &Label);

  std::map<const llvm::CallInst *, Ends> ByStatement;
  llvm::AllocaInst *Pending = nullptr; ///< The code of the jump that is under way, or 0.
  uint32_t CodeCount = 0;
};

} // namespace waste
