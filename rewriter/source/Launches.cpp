// Finds kernel launches among tokens that C++ has split in its own way: `<<<` arrives as `<<` and
// `<`, and the closing chevrons may share a token with the end of a template argument list.
//
// The kernel is whatever postfix expression ends at the chevrons, so it is read backwards.
#include "rewriter/source/Rewrite.h"

using namespace llvm;

namespace waste {
namespace {

constexpr unsigned ChevronCount = 3;

/// How many times Chevron makes up the token, or 0 if it holds anything else.
unsigned chevronsIn(const Token &Candidate, char Chevron) {
  bool OnlyChevrons = Candidate.Kind == Token::Category::Other &&
                      Candidate.Text.find_first_not_of(Chevron) == StringRef::npos;
  return OnlyChevrons ? Candidate.Text.size() : 0;
}

/// If a launch's `<<<` starts at Index, the index after it.
std::optional<size_t> skipOpeningChevrons(ArrayRef<Token> Tokens, size_t Index) {
  if (chevronsIn(Tokens[Index], '<') == 0 || Index == 0 || Tokens[Index - 1].is("operator"))
    return std::nullopt;
  unsigned Count = 0;
  while (Index < Tokens.size() && Count < ChevronCount && chevronsIn(Tokens[Index], '<') != 0)
    Count += chevronsIn(Tokens[Index++], '<');
  return Count == ChevronCount ? std::optional(Index) : std::nullopt;
}

/// The index of the `(` after the closing chevrons. A configuration may itself hold `>>>(`, as in
/// `f<A<B<int>>>()`, so the last one in the expression is taken.
std::optional<size_t> findArguments(ArrayRef<Token> Tokens, size_t Configuration) {
  std::optional<size_t> Found;
  unsigned Chevrons = 0;
  for (size_t Index = Configuration; Index < Tokens.size(); ++Index) {
    const Token &Next = Tokens[Index];
    if (Next.is(";") || Next.closesBracket() || skipOpeningChevrons(Tokens, Index))
      break;
    if (Next.opensBracket()) {
      std::optional<size_t> Close = matchingBracket(Tokens, Index);
      if (!Close)
        break;
      if (Next.is("(") && Chevrons >= ChevronCount)
        Found = Index;
      Index = *Close;
    }
    Chevrons = chevronsIn(Next, '>') != 0 ? Chevrons + chevronsIn(Next, '>') : 0;
  }
  return Found;
}

/// The index of the `<` that opens the template arguments with which Tokens ends.
std::optional<size_t> findTemplateArguments(ArrayRef<Token> Tokens) {
  unsigned Depth = 0;
  for (size_t Index = Tokens.size(); Index-- > 0;) {
    const Token &Next = Tokens[Index];
    if (Next.is(";") || Next.opensBracket())
      break;
    if (Next.closesBracket())
      Index = matchingBracket(Tokens, Index).value_or(0);
    Depth += chevronsIn(Next, '>');
    if (Next.is("<") && --Depth == 0)
      return Index;
  }
  return std::nullopt;
}

bool isName(const Token &Candidate) {
  return Candidate.Kind == Token::Category::Identifier ||
         Candidate.isOneOf(
             {"this", "decltype", "static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"});
}

/// Whether Tokens ends in something that a call, a subscript or `::` can continue.
bool endsInOperand(ArrayRef<Token> Tokens) {
  if (Tokens.empty())
    return false;
  const Token &Last = Tokens.back();
  if (!Last.isOneOf({")", "]"}))
    return isName(Last) || chevronsIn(Last, '>') != 0;
  size_t Open = matchingBracket(Tokens, Tokens.size() - 1).value_or(0);
  if (Open == 0)
    return false;
  bool IsAttribute = Last.is("]") && Tokens[Open + 1].is("[");
  return !IsAttribute && !Tokens[Open - 1].isOneOf({"if", "constexpr", "while", "for", "switch"});
}

/// The index at which the postfix expression starts with which Tokens ends.
std::optional<size_t> findKernel(ArrayRef<Token> Tokens) {
  if (!endsInOperand(Tokens))
    return std::nullopt;
  do {
    if (Tokens.back().closesBracket()) {
      Tokens = Tokens.take_front(*matchingBracket(Tokens, Tokens.size() - 1));
      continue;
    }
    if (!isName(Tokens.back())) {
      Tokens = Tokens.take_front(findTemplateArguments(Tokens).value_or(0));
      if (Tokens.empty() || !isName(Tokens.back()))
        return std::nullopt;
    }
    Tokens = Tokens.drop_back();
    if (!Tokens.empty() && Tokens.back().is("template"))
      Tokens = Tokens.drop_back();
    if (Tokens.empty() || !Tokens.back().isOneOf({"::", ".", "->"}))
      break;
    Tokens = Tokens.drop_back();
  } while (endsInOperand(Tokens));
  return Tokens.size();
}

/// Removes the closing chevrons, and leaves any `>` before them.
void dropClosingChevrons(TokenList &Tokens) {
  for (unsigned Left = ChevronCount; Left > 0; --Left) {
    Tokens.back().Text = Tokens.back().Text.drop_back();
    if (Tokens.back().Text.empty())
      Tokens.pop_back();
  }
}

void rewriteInto(TokenList &Out, ArrayRef<Token> Tokens, Diagnostics &Diags) {
  for (size_t Index = 0; Index < Tokens.size(); ++Index) {
    const Token &Next = Tokens[Index];
    std::optional<size_t> Configuration = skipOpeningChevrons(Tokens, Index);
    if (!Configuration) {
      Out.push_back(Next);
      continue;
    }

    std::optional<size_t> KernelStart = findKernel(Out);
    std::optional<size_t> Arguments = findArguments(Tokens, *Configuration);
    if (!KernelStart || !Arguments) {
      Diags.error({Next.File->Name, Next.Line, Next.Column,
                   KernelStart ? "expected '>>>' and the kernel's arguments to end this launch"
                               : "expected a kernel before '<<<'"});
      Index = *Configuration - 1;
      continue;
    }
    TokenList Kernel(Out.begin() + *KernelStart, Out.end());
    Out.resize(*KernelStart);
    Out.push_back(Kernel.front().replacedBy("("));
    Out.push_back(Next.replacedBy(PushConfiguration));
    Out.push_back(Next.replacedBy("("));
    append_range(Out, Tokens.slice(*Configuration, *Arguments - *Configuration));
    dropClosingChevrons(Out);
    Out.push_back(Tokens[*Arguments - 1].replacedBy(") ? (void)0 : (void)"));
    append_range(Out, Kernel);

    // A lambda among the arguments may hold another launch.
    Index = *matchingBracket(Tokens, *Arguments);
    rewriteInto(Out, Tokens.slice(*Arguments, Index - *Arguments), Diags);
    Out.push_back(Tokens[Index].replacedBy("))"));
  }
}

} // namespace

void rewriteLaunches(TokenizedSource &Source, Diagnostics &Diags) {
  TokenList Out = roomFor(Source.Tokens);
  rewriteInto(Out, Source.Tokens, Diags);
  Source.Tokens = std::move(Out);
}

} // namespace waste
