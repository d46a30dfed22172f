// One instruction on its way to steps. Its meaning takes the modifiers that it knows and reads and
// writes operands by position; whatever it leaves untouched is an error.
#pragma once

#include "devrt/ptx/Names.h"

namespace waste::ptx {

class Expansion : public Builder {
public:
  using Words = std::initializer_list<std::string_view>;

  Expansion(Function &Built, Surroundings &Outside) : Builder(Built), Known(*this, Outside) {}

  void expand(const syntax::Instruction &Written);

  // Modifiers.
  std::string_view opcode() const { return Current->Opcode; }
  bool take(std::string_view Modifier);
  /// The position in the list of the one that is there.
  std::optional<size_t> takeOneOf(Words Choices);
  size_t needOneOf(Words Choices);
  /// Takes those that change nothing on a CPU. A trailing `*` stands for any ending.
  void ignore(Words Modifiers);
  /// The first that is not yet taken.
  Type type();
  bool hasType() const;
  Space space();
  unsigned vectorLength();
  /// In the order of __waste::Rounding. Suffix is "i" for rounding to an integer.
  std::optional<unsigned> rounding(std::string_view Suffix = "");
  /// Takes a modifier such as `m16n8k8`.
  std::array<unsigned, 3> matrixShape();

  // Operands.
  size_t operandCount() const { return Current->Operands.size(); }
  const syntax::Operand &operand(size_t Position);

  Value read(const syntax::Operand &From, Type As);
  Value read(size_t Position, Type As) { return read(operand(Position), As); }
  /// A list in braces, a vector register, or one value.
  Values readAll(const syntax::Operand &From, Type As);
  Values readAll(size_t Position, Type As, size_t Count);
  /// Ignores the selector and the sign, which mean something to the caller.
  Value readWhole(size_t Position, Type As);

  /// Takes effect when the instruction ends. A wider register gets the value extended as As says.
  void write(const syntax::Operand &To, Value Result, Type As = U32);
  void write(size_t Position, Value Result, Type As = U32) { write(operand(Position), Result, As); }
  void writeAll(const syntax::Operand &To, const Values &Results, Type As = U32);
  /// For `d|p`, whose second part is optional.
  void writePair(const Value &First, const std::function<Value()> &Second);
  void writeWhole(size_t Position, Value Result);

  Address address(size_t Position, Space Where);
  Value genericAddress(const Symbol &Named);
  Value carry();
  uint32_t label(std::string_view Name);

  /// A `mul` without a rounding mode, which a later `add` may fuse with.
  struct Product {
    Register Result, X, Y;
  };
  /// Those whose registers are known to be unchanged since. The latest is last.
  std::vector<Product> Products;
  std::optional<Product> NewProduct; ///< The current instruction's.
  bool MayFuse = true;

  /// The local variable that `alloca` takes from, and how many of its bytes are in use.
  struct DynamicStack {
    uint32_t Local;
    Value Used;
  };
  std::optional<DynamicStack> Stack;

  Names Known;
  std::vector<Symbol> Results; ///< What `ret` returns.

private:
  /// In bytes, for `array[index]`.
  Value offsetOfElement(const Symbol &Array, const syntax::Operand &Written);
  Value readName(const syntax::Operand &From, Type As);
  Value registerOf(const Symbol &Named, const syntax::Operand &Written);
  bool isShared(const Symbol &Named) const;
  void finish();

  const syntax::Instruction *Current = nullptr;
  std::vector<std::string_view> Untaken;
  size_t OperandsUsed = 0;
  std::vector<std::pair<Value, Value>> Writes;
};

} // namespace waste::ptx
