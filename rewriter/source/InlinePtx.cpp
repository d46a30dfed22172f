// Clang checks an `asm` statement against the target, which here is the CPU:
//
//   asm("mov.u64 %0, %clock64;" : "=l"(t))    =>    asm("mov.u64 %0, %%clock64;" : "=r#l"(t))
//
// What follows the `#` is a comment to Clang, and tells frontend/PtxOperands.cpp what was written.
// The CPU's own assembly is left alone.
#include "rewriter/source/Annotations.h"
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace waste {
namespace {

/// The kinds of register, and a constant string.
constexpr StringLiteral PtxConstraints = "hrlfdqC";

struct AsmStatement {
  SmallVector<Token *> Template, Constraints;
  bool HasOperandLists = false; ///< Without them, the template has no escapes.
};

/// Inside holds what stands between the statement's parentheses.
AsmStatement parseAsm(MutableArrayRef<Token> Inside) {
  constexpr unsigned ClobberList = 3;
  AsmStatement Statement;
  unsigned Colons = 0;
  for (size_t Index = 0; Index < Inside.size(); ++Index) {
    Token &Next = Inside[Index];
    if (Next.opensBracket())
      Index = matchingBracket(Inside, Index).value_or(Inside.size());
    else if (Next.isOneOf({":", "::"}))
      Colons += Next.Text.size();
    else if (Next.Kind == Token::Category::String && Colons < ClobberList)
      (Colons == 0 ? Statement.Template : Statement.Constraints).push_back(&Next);
  }
  Statement.HasOperandLists = Colons != 0;
  return Statement;
}

/// PTX instructions carry their types and modes after dots, as in `add.s32`; x86's never do. A
/// statement with no text only pins its operands, and any register serves for that on either side.
bool isPtx(const AsmStatement &Statement) {
  static const Regex DottedInstruction("[a-z0-9][.]([a-z]|NaN|L[12]::)");
  std::string Text;
  for (const Token *Piece : Statement.Template)
    Text += Piece->Text.drop_front().drop_back();
  return (StringRef(Text).trim().empty() || DottedInstruction.match(Text)) &&
         all_of(Statement.Constraints, [](const Token *Constraint) {
           return Constraint->Text.ltrim("\"=+&n0123456789" + PtxConstraints.str()).empty();
         });
}

/// Escapes special registers such as `%laneid`, and the braces with which x86 assembly chooses
/// between its dialects.
std::string escapeTemplate(StringRef Text) {
  std::string Escaped;
  while (!Text.empty()) {
    bool IsEscape = Text.size() > 1 && Text[0] == '%' && StringRef("%{}").contains(Text[1]);
    bool IsRegister = Text.size() > 1 && Text[0] == '%' && (isAlpha(Text[1]) || Text[1] == '_');
    if (IsRegister || StringRef("{}").contains(Text[0]))
      Escaped += '%';
    size_t Length = IsEscape ? 2 : 1;
    Escaped += Text.take_front(Length);
    Text = Text.drop_front(Length);
  }
  return Escaped;
}

std::string toGeneralRegister(StringRef Constraint) {
  size_t First = Constraint.find_first_of(PtxConstraints);
  if (First == StringRef::npos)
    return Constraint.str();
  return (Constraint.take_front(First) + annotation::PtxConstraint + Constraint.drop_front(First))
      .str();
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
    if (!Statement.HasOperandLists || !isPtx(Statement))
      continue;
    for (Token *Piece : Statement.Template)
      Piece->Text = Saver.save(escapeTemplate(Piece->Text));
    for (Token *Constraint : Statement.Constraints) {
      // nvcc needs no comma between operands.
      StringRef Comma = std::prev(Constraint)->is(")") ? "," : "";
      Constraint->Text = Saver.save(Comma + toGeneralRegister(Constraint->Text));
    }
  }
}

} // namespace waste
