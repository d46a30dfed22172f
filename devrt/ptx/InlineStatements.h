// Expands the `asm` statements of one CUDA program.
//
// A compiler for a GPU pastes the statements into one text, so a register that is declared outside
// any braces, or in braces that a later statement closes, is visible to the statements that follow.
// So is the carry flag. These and the operands, `$0`, `$1` and so on, are outer registers.
#pragma once

#include "devrt/ptx/Names.h"

#include <deque>

namespace waste::ptx {

class InlineStatements : Surroundings {
public:
  /// Tells the space of the CUDA variable with a symbol name, if there is one.
  using VariableFinder = std::function<std::optional<Space>(std::string_view Name)>;

  InlineStatements(Program &Whole, VariableFinder FindVariable)
      : Surroundings(Whole), FindVariable(std::move(FindVariable)) {}

  /// Makes what a statement declares visible to all, since they may not be expanded in order.
  void preview(std::string Text);

  /// The numbers of labels, by name.
  using Labels = std::map<std::string, uint32_t, std::less<>>;

  /// OperandBits has the width of each operand. The result may have a flaw. Exits names the labels
  /// of other statements that it jumps to, which no step places, and Entries those of its own that
  /// others jump to. Both are given their numbers.
  Function expand(std::string Text, const std::vector<unsigned> &OperandBits, Labels &Exits,
                  Labels &Entries);

private:
  std::vector<syntax::Statement> parse(std::string Text);
  std::optional<Symbol> find(std::string_view Name) override;
  uint32_t define(const syntax::Declaration &Declared) override;
  const std::vector<Callee> &callees() override { return NoCallees; }

  VariableFinder FindVariable;
  std::deque<std::string> Texts;
  std::unordered_map<std::string_view, syntax::Declaration> Lasting;
  std::vector<unsigned> Operands;
  std::vector<Callee> NoCallees;
};

} // namespace waste::ptx
