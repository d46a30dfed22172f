// The part of the grammar that has numbers, constant expressions and operands.
#pragma once

#include "devrt/ptx/Lexer.h"
#include "devrt/ptx/Syntax.h"

namespace waste::ptx {

class OperandParser : protected Lexer {
protected:
  using Lexer::Lexer;

  syntax::Operand operand();
  /// A name with its selector and offset, or a constant expression.
  syntax::Operand simpleOperand();
  syntax::Operand literal();
  /// A literal integer that is at most Limit.
  uint64_t count(uint64_t Limit = UINT32_MAX);

  void enter();
  void leave() { --Depth; }

  unsigned Depth = 0;

private:
  syntax::Operand list(syntax::Operand::Form Kind, std::string_view Closer);
  syntax::Operand expression();
  syntax::Operand operation(unsigned WeakestOperator);
  syntax::Operand factor();
  syntax::Operand apply(std::string_view Operator, syntax::Operand Left,
                        const syntax::Operand &Right) const;
  syntax::Operand applyToReals(std::string_view Operator, double Left, double Right) const;
  /// Fails unless it is one.
  syntax::Operand integer(syntax::Operand Given) const;
  bool atName() const;
};

} // namespace waste::ptx
