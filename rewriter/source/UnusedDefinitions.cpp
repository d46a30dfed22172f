// Most of a small file's text is <algorithm>, <cmath> and our own intrinsics, and little of that is
// used. At namespace scope, an inline function or a template matters only to code that names it.
//
// The text is divided into declarations. One is *optional* if its tokens alone show that it has
// such a form, and what its name may be. All others are kept, and each identifier in what is kept
// keeps every declaration of that name, overloads and specializations alike. Any doubt means to
// keep.
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace waste {
namespace {

/// The language looks these up with no token to show for it.
constexpr StringLiteral ImplicitNames[] = {
    "begin",      "end",           "get",       "initializer_list", "coroutine_handle",
    "tuple_size", "tuple_element", "allocator", "coroutine_traits"};

bool isIdentifier(const Token &Next) { return Next.Kind == Token::Category::Identifier; }

struct Declaration {
  size_t First, End;
  SmallVector<StringRef, 1> Names{}; ///< One of these is its own. None unless it is optional.
  bool IsKept = false;
};

/// Reads one declaration from its first token on.
class DeclarationReader {
public:
  DeclarationReader(ArrayRef<Token> Tokens, size_t First)
      : Tokens(Tokens), Index(First), Result{First, First} {}

  Declaration read() {
    readTemplateHead();
    readClassName();
    while (Index < Tokens.size() && !Tokens[Index].is("}") && !readPart()) {
    }
    Result.End = Index;
    const bool EmitsNothing = IsTemplate || (HasBody ? IsInline : IsPrototype);
    if (IsDoubtful || !EmitsNothing ||
        any_of(Tokens.slice(Result.First, Index - Result.First),
               [](const Token &Each) { return mustStay(Each); }))
      Result.Names.clear();
    return std::move(Result);
  }

  /// Whether the next declaration may in truth be the rest of this one.
  bool MayGoOn = false;

private:
  static bool mustStay(const Token &Each) {
    return !Each.File->IsSystem ||
           (Each.Kind == Token::Category::Pragma && !Each.isPragma({"unroll", "nounroll"}));
  }

  bool isAt(std::initializer_list<StringRef> Spellings, size_t Ahead = 0) const {
    return Index + Ahead < Tokens.size() && Tokens[Index + Ahead].isOneOf(Spellings);
  }

  void skipBrackets() { Index = matchingBracket(Tokens, Index).value_or(Tokens.size() - 1) + 1; }

  void readTemplateHead() {
    if (!isAt({"template"}))
      return;
    // An explicit instantiation or specialization may define something.
    IsTemplate = isAt({"<"}, 1) && !isAt({">"}, 2);
    IsDoubtful = !IsTemplate;
    if (!IsTemplate)
      return;
    Index += 2;
    int Depth = 1;
    while (Depth > 0 && Index < Tokens.size() && !isAt({";", "{", "}"})) {
      Depth += isAt({"<"}) ? 1 : isAt({">"}) ? -1 : isAt({">>"}) ? -2 : 0;
      if (Tokens[Index].opensBracket())
        skipBrackets();
      else
        ++Index;
    }
    IsDoubtful = MayGoOn = Depth != 0;
  }

  void readClassName() {
    if (!IsTemplate || !isAt({"struct", "class"}) || !isAt({"{", ":", ";", "<", "final"}, 2) ||
        !isIdentifier(Tokens[Index + 1]))
      return;
    IsClass = true;
    Result.Names.push_back(Tokens[Index + 1].Text);
    Index += 2;
  }

  /// Returns whether that was the last.
  bool readPart() {
    if (isAt({";"})) {
      ++Index;
      return true;
    }
    if (isAt({"{"}))
      return readBraces();
    if (isAt({"("})) {
      readParentheses();
    } else if (isAt({"["})) {
      readAttributes();
    } else {
      IsInline |= isAt({"inline", "__inline", "__inline__", "static", "constexpr"});
      IsDoubtful |= !IsTemplate && isAt({"__global__"});
      MayGoOn |= isAt({"requires", "try"});
      IsDoubtful |= MayGoOn || (!IsClass && isAt({"=", "operator", "struct", "class", "union",
                                                  "enum", "typedef", "using", "friend"}));
      ++Index;
    }
    return false;
  }

  bool readBraces() {
    skipBrackets();
    HasBody = true;
    if (IsClass) {
      IsDoubtful |= !isAt({";"});
      return IsDoubtful;
    }
    // After a function's body comes the start of something else.
    const bool Ends = Index == Tokens.size() || Tokens[Index].Kind != Token::Category::Other ||
                      isAt({"}", "[", "::"});
    IsDoubtful |= !Ends;
    return Ends;
  }

  void readAttributes() {
    const size_t First = Index;
    skipBrackets();
    IsDoubtful |= any_of(Tokens.slice(First, Index - First), [](const Token &Each) {
      return is_contained<StringRef>(
          {"used", "retain", "constructor", "destructor", "alias", "ifunc"}, Each.Text.trim('_'));
    });
  }

  void readParentheses() {
    const Token *Before = Index == Result.First ? nullptr : &Tokens[Index - 1];
    if (IsClass ||
        (Before && Before->isOneOf({"__attribute__", "decltype", "noexcept", "throw"}))) {
      readAttributes();
      return;
    }
    if (Before && isIdentifier(*Before) && Index >= 2 && !Tokens[Index - 2].isOneOf({"::", "~"}))
      Result.Names.push_back(Before->Text);
    else
      IsDoubtful = true;
    skipBrackets();
    IsPrototype |= Tokens[Result.First].is("extern") && isAt({"noexcept", "throw"});
  }

  ArrayRef<Token> Tokens;
  size_t Index;
  Declaration Result;
  bool IsTemplate = false, IsClass = false, IsInline = false, IsPrototype = false;
  bool HasBody = false, IsDoubtful = false;
};

/// The end of what opens or closes a namespace or a language's block at First, if anything does.
std::optional<size_t> endOfScopeMark(ArrayRef<Token> Tokens, size_t First) {
  const ArrayRef<Token> Rest = Tokens.drop_front(First);
  if (Rest[0].is("}") || Rest[0].Kind == Token::Category::Pragma)
    return First + 1;
  if (Rest.size() < 3)
    return std::nullopt;
  if (Rest[0].is("extern") && Rest[1].Kind == Token::Category::String && Rest[2].is("{"))
    return First + 3;
  if (!Rest[Rest[0].is("inline") ? 1 : 0].is("namespace"))
    return std::nullopt;
  const Token *Last = find_if(Rest, [](const Token &Each) { return Each.isOneOf({"{", ";"}); });
  return std::min<size_t>(Last - Tokens.begin() + 1, Tokens.size());
}

std::vector<Declaration> divide(ArrayRef<Token> Tokens) {
  std::vector<Declaration> All;
  bool FollowsDoubt = false;
  for (size_t Next = 0; Next < Tokens.size(); Next = All.back().End) {
    if (std::optional<size_t> End = endOfScopeMark(Tokens, Next)) {
      FollowsDoubt |= Tokens[Next].isPragma({"omp"});
      All.push_back({Next, *End});
      continue;
    }
    DeclarationReader Reader(Tokens, Next);
    All.push_back(Reader.read());
    if (std::exchange(FollowsDoubt, Reader.MayGoOn))
      All.back().Names.clear();
  }
  return All;
}

} // namespace

void dropUnusedDefinitions(TokenizedSource &Source) {
  TokenList &Tokens = Source.Tokens;
  std::vector<Declaration> All = divide(Tokens);
  DenseMap<StringRef, SmallVector<Declaration *, 2>> Unnamed;
  std::vector<Declaration *> Needed;
  for (Declaration &Each : All) {
    if (Each.Names.empty())
      Needed.push_back(&Each);
    for (StringRef Name : Each.Names)
      Unnamed[Name].push_back(&Each);
  }
  auto Mention = [&](StringRef Name) {
    if (auto Found = Unnamed.find(Name); Found != Unnamed.end())
      append_range(Needed, std::exchange(Found->second, {}));
  };
  for_each(ImplicitNames, Mention);
  while (!Needed.empty()) {
    Declaration &Next = *Needed.back();
    Needed.pop_back();
    if (std::exchange(Next.IsKept, true))
      continue;
    for (const Token &Each : ArrayRef(Tokens).slice(Next.First, Next.End - Next.First))
      if (isIdentifier(Each))
        Mention(Each.Text);
  }

  size_t Count = 0;
  for (const Declaration &Each : All)
    for (size_t Index = Each.First; Each.IsKept && Index < Each.End; ++Index)
      Tokens[Count++] = Tokens[Index];
  Tokens.resize(Count);
}

} // namespace waste
