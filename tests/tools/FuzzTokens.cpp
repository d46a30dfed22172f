// Feeds the token rewriter short random runs of the words that it looks for. Most are not C++, and
// the only claim is that it returns, and reads nothing outside its tokens.
//
//   fuzz-tokens SEED RUNS
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace llvm;
using namespace waste;
using enum Token::Category;

namespace {

constexpr std::pair<Token::Category, StringLiteral> Vocabulary[] = {
    {Identifier, "__global__ __device__ __host__ __shared__ __constant__ __noinline__ k texture"},
    {Keyword, "asm volatile alignas static extern template operator if for struct decltype"},
    {String, "\"add.u32%0,{%x};\" \"=l\" \"C\" \"%\" \"\""},
    {Pragma, "unroll nv_exec_check_disable"},
    {Other, "( ( ) ) [ ] { } ; , : :: . -> = < << > >> 1"}};

/// Single words would seldom line up to these.
constexpr StringLiteral Phrases[] = {"<< <",
                                     ">> > (",
                                     "k << < 1 >> > ( )",
                                     "[ ] __device__",
                                     "asm ( \"add.u32%0,{%x};\" :",
                                     "__device__ alignas",
                                     "{ }"};

Token::Category categoryOf(StringRef Word) {
  for (auto [Kind, Words] : Vocabulary)
    if (is_contained(split(Words, ' '), Word))
      return Kind;
  return Other;
}

} // namespace

int main(int Argc, char **Argv) {
  unsigned Seed = 0, Runs = 0;
  if (Argc != 3 || !to_integer(Argv[1], Seed) || !to_integer(Argv[2], Runs)) {
    errs() << "usage: fuzz-tokens SEED RUNS\n";
    return 2;
  }
  const SourceFile File{"fuzz.cu", nullptr, 0, false};
  std::vector<TokenList> Pieces;
  auto AddPiece = [&](StringRef Text) {
    TokenList &Piece = Pieces.emplace_back();
    for (StringRef Word : split(Text, ' '))
      Piece.push_back({Word, &File, 1, 1, categoryOf(Word), false});
  };
  for (auto [Kind, Words] : Vocabulary)
    for_each(split(Words, ' '), AddPiece);
  for_each(Phrases, AddPiece);

  std::mt19937 Random(Seed);
  const std::vector<std::string> Arguments{"-Wall"};
  for (unsigned Run = 0; Run < Runs; ++Run) {
    TokenizedSource Source;
    for (unsigned Left = Random() % 12; Left > 0; --Left)
      append_range(Source.Tokens, Pieces[Random() % Pieces.size()]);
    Diagnostics Unheard = Diagnostics().deferred();
    rewriteToPlainCpp(Source, ArrayRef(Arguments).take_front(Run % 2), /*KeepsUnused=*/false,
                      Unheard);
    printTokens(Source.Tokens, File.Name, Layout::Exact);
  }
}
