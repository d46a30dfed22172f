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
  syntax::Operand expression(unsigned WeakestOperator = 1);
  syntax::Operand factor();
  uint64_t apply(char Operator, uint64_t Left, uint64_t Right, bool IsUnsigned) const;
  bool atName() const;
};

} // namespace waste::ptx
