// Qualifiers cannot be macros, because what each becomes depends on where it stands.
#include "rewriter/source/Annotations.h"
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace waste {
namespace {

StringRef annotationFor(const Token &Word) {
  if (Word.Kind != Token::Category::Identifier)
    return {};
  return StringSwitch<StringRef>(Word.Text)
      .Case("__host__", annotation::Host)
      .Case("__device__", annotation::Device)
      .Case("__global__", annotation::Global)
      .Case("__shared__", annotation::Shared)
      .Case("__constant__", annotation::Constant)
      .Case("__managed__", annotation::Managed)
      .Default({});
}

bool isQualifier(const Token &Word) {
  return !annotationFor(Word).empty() || Word.is("__noinline__");
}

bool isSpecifier(const Token &Word) {
  return Word.isOneOf({"static", "inline", "__inline__", "__inline", "constexpr", "extern",
                       "explicit", "virtual", "friend"});
}

/// What the rest of a declaration's specifiers say about its storage.
struct Storage {
  bool IsStatic = false, IsExtern = false;
  bool IsParameter = false;
};

class QualifierRewriter {
public:
  explicit QualifierRewriter(TokenizedSource &Source)
      : Tokens(Source.Tokens), Saver(Source.Spellings) {}

  TokenList run() {
    Out = roomFor(Tokens);
    for (size_t Index = 0; Index < Tokens.size(); ++Index) {
      const Token &Next = Tokens[Index];
      if (Next.isPragma({"nv_exec_check_disable", "hd_warning_disable"})) {
        NextIsUnchecked = true;
      } else if (isQualifier(Next) && !isAttributeName(Index)) {
        hoistStandardAttributes(Index);
        rewriteQualifier(Index);
      } else if (!Hoisted.empty() && Hoisted.front().first == Index) {
        Index = Hoisted.front().second;
        Hoisted.pop_front();
      } else {
        Out.push_back(Next);
      }
    }
    return std::move(Out);
  }

private:
  /// As `__noinline__` is in `__attribute__((__noinline__))` and `[[gnu::__noinline__]]`.
  bool isAttributeName(size_t Index) const {
    return Tokens[Index].is("__noinline__") && Index + 1 < Tokens.size() &&
           Tokens[Index + 1].isOneOf({")", ",", "]"});
  }

  /// The last token of the `[[...]]` or `alignas(...)` at Index, if there is one.
  std::optional<size_t> endOfStandardAttribute(size_t Index) const {
    if (Tokens[Index].is("[") && Tokens[Index + 1].is("["))
      return matchingBracket(Tokens, Index);
    if (Tokens[Index].is("alignas") && Tokens[Index + 1].is("("))
      return matchingBracket(Tokens, Index + 1);
    return std::nullopt;
  }

  /// C++ wants its own attributes before every specifier. Those among the specifiers that follow
  /// the qualifier at Index go there.
  void hoistStandardAttributes(size_t Index) {
    if (!Hoisted.empty())
      return;
    TokenList Attributes;
    for (; Index + 1 < Tokens.size(); ++Index) {
      if (std::optional<size_t> End = endOfStandardAttribute(Index)) {
        append_range(Attributes, Tokens.slice(Index, *End + 1 - Index));
        Hoisted.emplace_back(Index, *End);
        Index = *End;
      } else if (Tokens[Index].is("__attribute__") && Tokens[Index + 1].is("(")) {
        Index = matchingBracket(Tokens, Index + 1).value_or(Index);
      } else if (!isQualifier(Tokens[Index]) && !isSpecifier(Tokens[Index])) {
        break;
      }
    }
    auto Start = std::find_if_not(Out.rbegin(), Out.rend(), isSpecifier).base();
    Out.insert(Start, Attributes.begin(), Attributes.end());
  }

  void rewriteQualifier(size_t Index) {
    const Token &Qualifier = Tokens[Index];
    StringRef Annotation = annotationFor(Qualifier);
    if (Annotation == annotation::Shared) {
      addSharedSpecifiers(Qualifier, Index);
      return;
    }
    bool OnLambda = followsCaptures(Index);
    if (Annotation.empty()) {
      Out.push_back(
          Qualifier.replacedBy(OnLambda ? "[[gnu::noinline]]" : "__attribute__((noinline))"));
      return;
    }
    addAnnotation(Qualifier, Annotation, OnLambda);
    if (std::exchange(NextIsUnchecked, false))
      addAnnotation(Qualifier, annotation::Unchecked, OnLambda);
  }

  void addAnnotation(const Token &Place, StringRef Name, bool OnLambda) {
    Out.push_back(
        Place.replacedBy(OnLambda ? Saver.save("[[clang::annotate(\"" + Name + "\")]]")
                                  : Saver.save("__attribute__((annotate(\"" + Name + "\")))")));
  }

  /// A plain `static` would make the variable's address a constant, and Clang would then move the
  /// initializer of `int *both[] = {left, right}` out of the kernel.
  void addSharedSpecifiers(const Token &Qualifier, size_t Index) {
    Storage Found = storageAround(Index);
    if (Found.IsParameter)
      return;
    Out.push_back(Qualifier.replacedBy(Found.IsExtern   ? "__thread"
                                       : Found.IsStatic ? "thread_local"
                                                        : "static thread_local"));
    addAnnotation(Qualifier, annotation::Shared, /*OnLambda=*/false);
  }

  Storage storageAround(size_t Index) const {
    auto IsBoundary = [](const Token &Next) { return Next.isOneOf({";", "{", "}", "="}); };
    Storage Found;
    auto Notice = [&](const Token &Next) {
      Found.IsStatic |= Next.is("static");
      Found.IsExtern |= Next.is("extern");
    };
    for (size_t Before = Index; Before > 0 && !IsBoundary(Tokens[Before - 1]);) {
      Notice(Tokens[--Before]);
      Found.IsParameter |= Tokens[Before].is("(");
      if (Tokens[Before].is(")"))
        Before = matchingBracket(Tokens, Before).value_or(0);
    }
    for_each(Tokens.drop_front(Index).take_until(IsBoundary), Notice);
    return Found;
  }

  /// Whether only qualifiers and pragmas stand between a lambda's `]` and Index. Only the standard
  /// form of an attribute may stand there.
  bool followsCaptures(size_t Index) const {
    while (Index > 0 &&
           (isQualifier(Tokens[Index]) || Tokens[Index].Kind == Token::Category::Pragma))
      --Index;
    if (!Tokens[Index].is("]"))
      return false;
    size_t Open = matchingBracket(Tokens, Index).value_or(0);
    if (Open == 0)
      return false;
    bool IsAttribute = Tokens[Open + 1].is("[");
    bool IsArrayBound =
        Tokens[Open - 1].Kind == Token::Category::Identifier || Tokens[Open - 1].is("]");
    return !IsAttribute && !IsArrayBound;
  }

  ArrayRef<Token> Tokens;
  StringSaver Saver;
  TokenList Out;
  std::deque<std::pair<size_t, size_t>> Hoisted; ///< The first and last tokens of each.
  bool NextIsUnchecked = false;
};

} // namespace

void rewriteQualifiers(TokenizedSource &Source) { Source.Tokens = QualifierRewriter(Source).run(); }

} // namespace waste
