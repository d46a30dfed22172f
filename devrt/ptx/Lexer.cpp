#include "devrt/ptx/Lexer.h"

#include <algorithm>

namespace waste::ptx {
namespace {

// Not those of <cctype>, which follow the program's locale.
bool isDigit(char C) { return C >= '0' && C <= '9'; }
bool isWordPart(char C) {
  return isDigit(C) || (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') || C == '_' || C == '$';
}

constexpr std::array<bool, 256> MattersToSkipping = [] {
  std::array<bool, 256> Table{};
  for (unsigned char Each : std::string_view("{}/\"\n."))
    Table[Each] = true;
  return Table;
}();

} // namespace

Lexer::Lexer(std::string_view Text, uint32_t FirstLine) : Rest(Text), Next{.Line = FirstLine} {
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  if (Rest.starts_with(ByteOrderMark))
    Rest.remove_prefix(ByteOrderMark.size());
  take();
}

void Lexer::skipBlanks() {
  while (!Rest.empty()) {
    size_t Length = 1;
    if (Rest.starts_with("//")) {
      Length = std::min(Rest.find('\n'), Rest.size());
    } else if (Rest.starts_with("/*")) {
      size_t End = Rest.find("*/", 2);
      if (End == std::string_view::npos)
        fail("this comment has no end");
      Length = End + 2;
    } else if (Rest[0] != ' ' && (Rest[0] < '\t' || Rest[0] > '\r')) {
      return;
    }
    Next.Line += std::ranges::count(Rest.substr(0, Length), '\n');
    Rest.remove_prefix(Length);
  }
}

size_t Lexer::wordEnd(size_t From) const {
  while (From < Rest.size() && isWordPart(Rest[From]))
    ++From;
  return From;
}

size_t Lexer::numberEnd() const {
  size_t End = wordEnd(0);
  if (Rest.substr(End).starts_with('.'))
    End = wordEnd(End + 1);
  bool IsDecimal = Rest.substr(0, End - 1).find_first_not_of("0123456789.") == std::string::npos;
  if (IsDecimal && End < Rest.size() && (Rest[End - 1] == 'e' || Rest[End - 1] == 'E') &&
      (Rest[End] == '+' || Rest[End] == '-'))
    End = wordEnd(End + 1);
  return End;
}

/// `.5` is a number, and `.2d` a modifier.
bool Lexer::startsFraction() const {
  return Rest.size() > 1 && Rest[0] == '.' && isDigit(Rest[1]) &&
         Rest.substr(0, wordEnd(1)).find_first_not_of(".0123456789eE") == std::string_view::npos;
}

size_t Lexer::stringEnd() const {
  for (size_t At = 1; At < Rest.size() && Rest[At] != '\n'; At += Rest[At] == '\\' ? 2 : 1)
    if (Rest[At] == '"')
      return At + 1;
  fail("this string has no end");
}

Token Lexer::take() {
  using enum Token::Category;
  Token Taken = Next;
  skipBlanks();
  size_t Length = 1;
  bool WordFollows = Rest.size() > 1 && isWordPart(Rest[1]);
  if (Rest.empty()) {
    Next.Kind = End;
    Length = 0;
  } else if (isDigit(Rest[0]) || startsFraction()) {
    Next.Kind = Number;
    Length = numberEnd();
  } else if (isWordPart(Rest[0]) || (Rest[0] == '%' && WordFollows)) {
    Next.Kind = Name;
    Length = wordEnd(1);
  } else if (Rest[0] == '.' && WordFollows) {
    Next.Kind = Dotted;
    for (Length = wordEnd(1); Rest.substr(Length).starts_with("::");)
      Length = wordEnd(Length + 2);
  } else if (Rest[0] == '"') {
    Next.Kind = String;
    Length = stringEnd();
  } else {
    Next.Kind = Mark;
    constexpr std::string_view Doubles[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    Length += std::ranges::find(Doubles, Rest.substr(0, 2)) != std::end(Doubles);
  }
  Next.Text = Rest.substr(0, Length);
  Rest.remove_prefix(Length);
  return Taken;
}

syntax::UnreadBody Lexer::skipBraces() {
  if (!at("{"))
    failExpecting("'{'");
  syntax::UnreadBody Skipped{Rest, Next.Line};
  for (unsigned Open = 1; Open != 0;) {
    const auto *Found =
        std::ranges::find_if(Rest, [](unsigned char Each) { return MattersToSkipping[Each]; });
    Rest.remove_prefix(Found - Rest.begin());
    if (Rest.empty())
      fail("expected '}', found the end of the text");
    if (Rest[0] == '/' && (Rest.starts_with("//") || Rest.starts_with("/*"))) {
      skipBlanks();
      continue;
    }
    Next.Line += Rest[0] == '\n';
    Open += (Rest[0] == '{') - (Rest[0] == '}');
    if (Open > MaxNesting + 1)
      fail("brackets are nested more than " + std::to_string(MaxNesting) + " deep");
    if (Rest[0] == '.' && !isWordPart(Found[-1]))
      Skipped.MayDeclareGlobals |= Rest.starts_with(".global") || Rest.starts_with(".const");
    Rest.remove_prefix(Rest[0] == '"' ? stringEnd() : 1);
  }
  Skipped.Text.remove_suffix(Rest.size() + 1);
  take();
  return Skipped;
}

bool Lexer::accept(std::string_view Text) {
  if (!at(Text))
    return false;
  take();
  return true;
}

void Lexer::expect(std::string_view Text) {
  if (!accept(Text))
    failExpecting(quoted(Text));
}

std::string_view Lexer::expect(Token::Category Kind, std::string_view What) {
  if (!at(Kind))
    failExpecting(What);
  return take().Text;
}

void Lexer::fail(const std::string &Text) const { throw Problem{Next.Line, Text}; }

void Lexer::failExpecting(std::string_view What) const {
  std::string Found = at(Token::Category::End) ? "the end of the text" : quoted(Next.Text);
  if (at(Token::Category::Mark) && (Next.Text[0] < '!' || Next.Text[0] > '~'))
    Found = "a byte that is not text";
  fail("expected " + std::string(What) + ", found " + Found);
}

} // namespace waste::ptx
