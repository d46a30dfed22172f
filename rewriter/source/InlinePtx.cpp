// An `asm` statement is PTX in the device's code and the CPU's assembly in the host's, and only the
// parser knows whose code it is in. But Clang checks every statement against the CPU. So all
// statements are treated alike, and only what Clang would refuse is rewritten:
//
//   asm("mov.f32 %0, %laneid;" : "=f"(x))    =>    asm("mov.f32 %0, %%laneid;" : "=r#f"(x))
//
// What follows the `#` is a comment to Clang, and tells frontend/PtxOperands.cpp what was written.
// Where Clang reads PTX as the CPU's syntax, as `%r1` for an operand with a modifier,
// ptx/AsmStatements.cpp undoes that.
#include "rewriter/source/Annotations.h"
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace waste {
namespace {

struct Constraint {
  MutableArrayRef<Token> Pieces;
  bool IsOutput;
};

struct AsmStatement {
  SmallVector<Token *> Template;
  SmallVector<Constraint> Constraints;
  unsigned Lists = 0; ///< Of outputs, inputs, clobbers and labels.
};

constexpr unsigned OutputList = 1, InputList = 2, LabelList = 4;

/// Inside holds what stands between the statement's parentheses.
AsmStatement parseAsm(MutableArrayRef<Token> Inside) {
  auto IsString = [](const Token &Next) { return Next.Kind == Token::Category::String; };
  AsmStatement Statement;
  for (size_t Index = 0; Index < Inside.size(); ++Index) {
    Token &Next = Inside[Index];
    if (Next.opensBracket()) {
      Index = matchingBracket(Inside, Index).value_or(Inside.size());
    } else if (Next.isOneOf({":", "::"})) {
      Statement.Lists += Next.Text.size();
    } else if (IsString(Next) && Statement.Lists == 0) {
      Statement.Template.push_back(&Next);
    } else if (IsString(Next) && Statement.Lists <= InputList) {
      Statement.Constraints.push_back(
          {Inside.drop_front(Index).take_while(IsString), Statement.Lists == OutputList});
      Index += Statement.Constraints.back().Pieces.size() - 1;
    }
  }
  return Statement;
}

StringRef contentsOf(const Token &String) {
  return String.Text.slice(String.Text.find('"') + 1, String.Text.rfind('"'));
}

/// Whether Text, which follows a `%`, is a name that the CPU's syntax has no reading of. It has
/// one for a letter before an operand. The number of an operand that is not there counts too,
/// since nvcc objects to it only in code that it generates.
bool isRegisterName(StringRef Text, size_t OperandCount) {
  if (size_t Number = 0; to_integer(Text.take_while(isDigit), Number, 10))
    return Number >= OperandCount;
  if (Text.empty() || !(isAlpha(Text[0]) || Text[0] == '_'))
    return false;
  StringRef Rest = Text.drop_front(), Digits = Rest.take_while(isDigit);
  size_t Number = 0;
  bool NamesOperand =
      Rest.starts_with("[") ||
      (to_integer(Digits, Number, 10) && Number < OperandCount && Digits == std::to_string(Number));
  return Text[0] == '_' || !NamesOperand;
}

/// A name may begin in one of the template's pieces and go on in the next.
void escapeRegisterNames(const AsmStatement &Statement, StringRef Whole, StringSaver &Saver) {
  size_t OperandCount = 0;
  for (const Constraint &Each : Statement.Constraints)
    OperandCount += Each.Pieces.front().Text.contains('+') ? 2 : 1;
  bool BeginsEscape = false;
  for (Token *Piece : Statement.Template) {
    StringRef Contents = contentsOf(*Piece);
    std::string Escaped(Piece->Text.begin(), Contents.begin());
    for (char Next : Contents) {
      Whole = Whole.drop_front();
      BeginsEscape = Next == '%' && !BeginsEscape;
      Escaped.append(BeginsEscape && isRegisterName(Whole, OperandCount) ? 2 : 1, Next);
    }
    Piece->Text = Saver.save(Escaped.append(Contents.end(), Piece->Text.end()));
  }
}

/// Makes a constraint of PTX's a general register, unless Kept has its letter.
void rewriteConstraint(const Constraint &Written, StringRef Kept, StringSaver &Saver) {
  std::string Whole;
  for (const Token &Piece : Written.Pieces)
    Whole += contentsOf(Piece);
  StringRef Letter = StringRef(Whole).ltrim(annotation::ConstraintModifiers);
  if (Letter.size() != 1 || !annotation::PtxLetters.contains(Letter) || Kept.contains(Letter))
    return;
  for (Token &Piece : Written.Pieces)
    if (size_t Place = Piece.Text.find(Letter); Place != StringRef::npos)
      Piece.Text = Saver.save(Piece.Text.take_front(Place) + annotation::PtxConstraint +
                              Piece.Text.drop_front(Place));
}

void rewrite(const AsmStatement &Statement, const TokenizedSource &Source, StringSaver &Saver) {
  std::string Whole;
  for (const Token *Piece : Statement.Template)
    Whole += contentsOf(*Piece);
  escapeRegisterNames(Statement, Whole, Saver);
  const bool HasText = !StringRef(Whole).trim().empty();
  for (const Constraint &Each : Statement.Constraints) {
    // A statement with no text only pins its operands. It stays in the device's code too, where
    // two of them could not share the one register that the CPU means by `d`.
    const std::string &OfCpu = Each.IsOutput ? Source.CpuOutputLetters : Source.CpuInputLetters;
    rewriteConstraint(Each, HasText ? StringRef(OfCpu) : "", Saver);
    // nvcc needs no comma between operands.
    if (Token *First = Each.Pieces.data(); std::prev(First)->is(")"))
      First->Text = Saver.save("," + First->Text);
  }
}

} // namespace

void rewriteInlinePtx(TokenizedSource &Source) {
  MutableArrayRef<Token> Tokens = Source.Tokens;
  StringSaver Saver(Source.Spellings);
  for (size_t Index = 0; Index < Tokens.size(); ++Index) {
    if (!Tokens[Index].isOneOf({"asm", "__asm", "__asm__"}))
      continue;
    size_t Open = Index + 1;
    while (Open < Tokens.size() && Tokens[Open].Kind == Token::Category::Keyword)
      ++Open;
    if (Open == Tokens.size() || !Tokens[Open].is("("))
      continue;
    size_t Close = matchingBracket(Tokens, Open).value_or(Open + 1);
    AsmStatement Statement = parseAsm(Tokens.slice(Open + 1, Close - Open - 1));
    // Without lists, the template has no escapes. PTX has no labels for operands.
    if (Statement.Lists != 0 && Statement.Lists < LabelList)
      rewrite(Statement, Source, Saver);
  }
}

} // namespace waste
