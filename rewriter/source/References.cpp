// CUDA 12 removed the class templates `texture` and `surface`, and newer programs use both names
// for things of their own. So ours are in a namespace, and only files that want them are led there.
#include "rewriter/source/Rewrite.h"

using namespace llvm;

namespace waste {
namespace {

bool namesTemplate(ArrayRef<Token> Tokens, size_t Index, StringRef Name) {
  return Tokens[Index].is(Name) && Tokens[Index + 1].is("<") && !Tokens[Index].File->IsSystem &&
         !Tokens[Index - 1].isOneOf({".", "->", "::"});
}

/// `texture <` at the start of a declaration cannot be a comparison.
bool declaresReferences(ArrayRef<Token> Tokens, StringRef Name) {
  bool Declares = false;
  for (size_t Index = 1; Index + 1 < Tokens.size(); ++Index) {
    if (!Tokens[Index].is(Name))
      continue;
    const Token &Before = Tokens[Index - 1];
    const bool IsOwnTemplate = Before.isOneOf({"struct", "class", "using"}) && Index > 1 &&
                               Tokens[Index - 2].isOneOf({">", ">>"});
    if (IsOwnTemplate && !Tokens[Index].File->IsSystem)
      return false;
    Declares |= namesTemplate(Tokens, Index, Name) &&
                (Before.Kind == Token::Category::Pragma ||
                 Before.isOneOf({";", "{", "}", "static", "extern", "typedef", "const",
                                 "__device__", "__constant__"}));
  }
  return Declares;
}

} // namespace

void rewriteReferences(TokenizedSource &Source) {
  constexpr std::pair<StringLiteral, StringLiteral> Templates[] = {
      {"texture", "::__waste::texture"}, {"surface", "::__waste::surface"}};
  TokenList &Tokens = Source.Tokens;
  for (auto [Name, Ours] : Templates)
    if (declaresReferences(Tokens, Name))
      for (size_t Index = 1; Index + 1 < Tokens.size(); ++Index)
        if (namesTemplate(Tokens, Index, Name))
          Tokens[Index] = Tokens[Index].replacedBy(Ours);
}

} // namespace waste
