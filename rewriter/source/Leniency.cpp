// Rewrites of code that is not CUDA's own, which nvcc takes and Clang would refuse or warn about.
#include "rewriter/source/Rewrite.h"
#include "rewriter/target/GccBuiltins.h"

#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace waste {
namespace {

/// If the declaration with a qualifier at Index is for the device alone, the index of its end.
std::optional<size_t> endOfDeviceDeclaration(ArrayRef<Token> Tokens, size_t Index) {
  if (!Tokens[Index].isOneOf({"__global__", "__device__"}) || Tokens[Index].File->IsSystem ||
      (Index > 0 && Tokens[Index - 1].is("__host__")))
    return std::nullopt;
  for (; Index < Tokens.size(); ++Index) {
    const Token &Next = Tokens[Index];
    if (Next.is("__host__") || Next.closesBracket())
      break;
    if (Next.opensBracket()) {
      std::optional<size_t> Close = matchingBracket(Tokens, Index);
      if (!Close)
        break;
      Index = *Close;
    }
    // Braces before another pair may belong to a constructor's member initializer.
    bool BracesFollow = Index + 1 < Tokens.size() && Tokens[Index + 1].is("{");
    if (Next.is(";") || (Next.is("{") && !BracesFollow))
      return Index;
  }
  return std::nullopt;
}

/// The -W options that turn warnings on.
SmallVector<StringRef> enabledWarnings(ArrayRef<std::string> Arguments) {
  SmallVector<StringRef> Names;
  for (StringRef Name : Arguments) {
    if (Name == "-pedantic")
      Names.push_back("pedantic");
    else if ((Name.consume_front("-Werror=") || Name.consume_front("-W")) && Name != "error" &&
             !Name.starts_with("no-") && !Name.contains(','))
      Names.push_back(Name);
  }
  return Names;
}

bool definesFunction(ArrayRef<Token> Tokens, StringRef Name) {
  for (size_t Index = 0; Index + 1 < Tokens.size(); ++Index) {
    if (!Tokens[Index].is(Name) || !Tokens[Index + 1].is("("))
      continue;
    size_t After = matchingBracket(Tokens, Index + 1).value_or(Tokens.size()) + 1;
    if (After < Tokens.size() && Tokens[After].isOneOf({"{", "noexcept"}))
      return true;
  }
  return false;
}

} // namespace

void renameBuiltins(TokenizedSource &Source) {
  std::vector<std::pair<StringRef, StringRef>> Names(std::begin(BuiltinsOfGcc),
                                                     std::end(BuiltinsOfGcc));
  for (StringRef Name : Source.CpuBuiltins)
    if (definesFunction(Source.Tokens, Name))
      Names.emplace_back(Name, StringSaver(Source.Spellings).save(Name + "_"));
  for (Token &Each : Source.Tokens)
    if (Each.Kind == Token::Category::Identifier && !Each.File->IsSystem)
      for (auto [Written, Meant] : Names)
        if (Each.Text == Written)
          Each.Text = Meant;
}

void dropStrayUnrollPragmas(TokenizedSource &Source) {
  TokenList &Tokens = Source.Tokens;
  for (size_t Index = 0; Index < Tokens.size(); ++Index)
    if (Tokens[Index].isPragma({"unroll", "nounroll"}) &&
        !(Index + 1 < Tokens.size() && Tokens[Index + 1].isOneOf({"for", "while", "do"})))
      Tokens[Index].Text = {};
  erase_if(Tokens, [](const Token &Candidate) { return Candidate.Text.empty(); });
}

void shieldDeviceCode(TokenizedSource &Source, ArrayRef<std::string> Arguments) {
  SmallVector<StringRef> Warnings = enabledWarnings(Arguments);
  if (Warnings.empty())
    return;
  ArrayRef<Token> Tokens = Source.Tokens;
  StringSaver Saver(Source.Spellings);
  TokenList Out = roomFor(Tokens);
  auto AddPragma = [&](const Token &Place, const Twine &Action) {
    Out.push_back(Place.replacedBy(Saver.save("clang diagnostic " + Action)));
    Out.back().Kind = Token::Category::Pragma;
  };

  for (size_t Index = 0; Index < Tokens.size(); ++Index) {
    std::optional<size_t> End = endOfDeviceDeclaration(Tokens, Index);
    if (!End) {
      Out.push_back(Tokens[Index]);
      continue;
    }
    AddPragma(Tokens[Index], "push");
    for (StringRef Name : Warnings)
      AddPragma(Tokens[Index], "ignored \"-W" + Name + "\"");
    append_range(Out, Tokens.slice(Index, *End + 1 - Index));
    AddPragma(Tokens[*End], "pop");
    Index = *End;
  }
  Source.Tokens = std::move(Out);
}

} // namespace waste
