// Cuts PTX text into tokens.
#pragma once

#include "devrt/ptx/Problem.h"
#include "devrt/ptx/Syntax.h"

namespace waste::ptx {

constexpr unsigned MaxNesting = 256;

struct Token {
  enum class Category : uint8_t { End, Name, Dotted, Number, String, Mark };

  Category Kind = Category::End;
  std::string_view Text{}; ///< With its dot or its quotes.
  uint32_t Line = 1;
};

class Lexer {
public:
  explicit Lexer(std::string_view Text, uint32_t FirstLine = 1);

  const Token &peek() const { return Next; }
  bool at(Token::Category Kind) const { return Next.Kind == Kind; }
  bool at(std::string_view Text) const { return Next.Text == Text; }

  Token take();
  bool accept(std::string_view Text);
  void expect(std::string_view Text);
  std::string_view expect(Token::Category Kind, std::string_view What);
  /// Takes an opening brace and all up to the one that matches it, much faster than by tokens.
  syntax::UnreadBody skipBraces();

  [[noreturn]] void fail(const std::string &Text) const;
  [[noreturn]] void failExpecting(std::string_view What) const;

private:
  void skipBlanks();
  size_t wordEnd(size_t From) const;
  size_t numberEnd() const;
  bool startsFraction() const;
  size_t stringEnd() const;

  std::string_view Rest;
  Token Next;
};

} // namespace waste::ptx
