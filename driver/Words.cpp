#include "driver/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace waste {
namespace {

enum class Escapes : uint8_t { OfSeparators, OfAnything };

Words splitOutsideQuotes(StringRef Text, StringRef Separators, Escapes Resolved) {
  Words Pieces(1);
  bool Quoted = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\' && I + 1 < Text.size()) {
      char Escaped = Text[++I];
      if (Resolved == Escapes::OfSeparators && !Separators.contains(Escaped))
        Pieces.back() += '\\';
      Pieces.back() += Escaped;
    } else if (!Quoted && Separators.contains(Text[I])) {
      Pieces.emplace_back();
    } else {
      Quoted ^= Text[I] == '"';
      Pieces.back() += Text[I];
    }
  }
  std::erase(Pieces, "");
  return Pieces;
}

} // namespace

Words splitArguments(StringRef Text) {
  constexpr StringLiteral ByteOrderMark = "\xef\xbb\xbf";
  Text.consume_front(ByteOrderMark);
  Words Arguments = splitOutsideQuotes(Text, " \t\r\n", Escapes::OfSeparators);
  for (std::string &Argument : Arguments)
    Argument = unquote(Argument).str();
  return Arguments;
}

Words splitList(StringRef Text) { return splitOutsideQuotes(Text, ",", Escapes::OfAnything); }

Words splitLikeShell(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Pieces;
  cl::TokenizeGNUCommandLine(Text, Saver, Pieces);
  return {Pieces.begin(), Pieces.end()};
}

StringRef unquote(StringRef Text) {
  bool Enclosed = Text.starts_with('"') && Text.find('"', 1) == Text.size() - 1;
  return Enclosed ? Text.drop_front().drop_back() : Text;
}

std::string joinForShell(ArrayRef<std::string> Command) {
  std::string Line;
  raw_string_ostream Out(Line);
  ListSeparator Space(" ");
  for (StringRef Word : Command) {
    Out << Space;
    sys::printArg(Out, Word, /*Quote=*/Word.find_first_of("'()<>|&;*?#") != StringRef::npos);
  }
  return Line;
}

} // namespace waste
