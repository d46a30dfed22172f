// A preprocessed file as a list of tokens, each of which remembers where the user wrote it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace waste {

/// One inclusion of a file, or a stretch of one that #line has renamed.
struct SourceFile {
  std::string Name;
  const SourceFile *Includer;
  unsigned IncludeLine;
  bool IsSystem;
};

struct Token {
  enum class Category : uint8_t { Identifier, Keyword, String, Pragma, Other };

  llvm::StringRef Text; ///< For a pragma, all that follows the word.
  const SourceFile *File;
  unsigned Line, Column; ///< For the body of a macro, those of the macro's use.
  Category Kind;
  bool TouchesPrevious;

  bool is(llvm::StringRef Spelling) const { return Text == Spelling && Kind != Category::Pragma; }
  bool isOneOf(std::initializer_list<llvm::StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Text) && Kind != Category::Pragma;
  }
  bool isPragma(std::initializer_list<llvm::StringRef> Names) const {
    return Kind == Category::Pragma && llvm::is_contained(Names, Text.split(' ').first);
  }
  bool opensBracket() const { return isOneOf({"(", "[", "{"}); }
  bool closesBracket() const { return isOneOf({")", "]", "}"}); }

  /// Any C++ text, to stand where this token stood. Text that starts with a parenthesis cannot
  /// merge with what it touches.
  Token replacedBy(llvm::StringRef NewText) const {
    bool MayTouch = NewText.starts_with("(") || NewText.starts_with(")");
    return {NewText, File, Line, Column, Category::Other, MayTouch && TouchesPrevious};
  }
};

using TokenList = std::vector<Token>;

/// An empty list with room for a rewriting of Tokens. Growing one costs more than filling it.
inline TokenList roomFor(llvm::ArrayRef<Token> Tokens) {
  TokenList Room;
  Room.reserve(Tokens.size() + Tokens.size() / 8);
  return Room;
}

struct TokenizedSource {
  TokenList Tokens;
  std::deque<SourceFile> Files;
  llvm::BumpPtrAllocator Spellings;
  /// Those of PTX's constraints that `asm` for the CPU has too.
  std::string CpuInputLetters, CpuOutputLetters;
  /// The names in the program's files that Clang has built in for the CPU and GCC leaves to
  /// headers.
  llvm::SmallVector<llvm::StringRef> CpuBuiltins;
};

/// The index of the bracket that pairs with the one at Index, in either direction.
std::optional<size_t> matchingBracket(llvm::ArrayRef<Token> Tokens, size_t Index);

enum class Layout : uint8_t {
  Readable, ///< Tokens keep their lines.
  Exact,    ///< Outside system headers they keep their columns too, at the cost of many markers.
};

/// The tokens as C++ text with line markers.
std::string printTokens(llvm::ArrayRef<Token> Tokens, llvm::StringRef MainFile, Layout Wanted);

} // namespace waste
