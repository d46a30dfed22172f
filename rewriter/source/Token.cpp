// Printing puts each token back at its own line and column. Where a macro or a rewrite has made the
// line longer, a marker starts the same line again:
//
//   int n = SIZE + m;        int n = 1024 * 1024
//                            # 7
//                                         + m;
//
// So Clang's diagnostics and debug locations are the user's own, with no table to translate them.
#include "rewriter/source/Token.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace waste {
namespace {

/// A longer run of empty lines becomes a marker.
constexpr unsigned MostEmptyLines = 8;

/// Starting a generated line of a megabyte again for each of its macros would take quadratic space.
constexpr unsigned LastExactColumn = 1000;

class Printer {
public:
  Printer(std::string &Text, StringRef MainFile, Layout Wanted) : Out(Text), Wanted(Wanted) {
    // The first marker names the translation unit.
    Out << "# 1 \"";
    Out.write_escaped(MainFile) << "\"\n";
  }

  void print(const Token &Next) {
    if (Next.File != File)
      moveToFile(Next.File, Next.Line);
    if (Next.Kind == Token::Category::Pragma) {
      endLine();
      moveToLine(Next.Line);
      write("#pragma ");
      write(Next.Text);
      endLine();
      return;
    }
    moveToLine(Next.Line);
    moveToColumn(Next);
    write(Next.Text);
  }

  void endLine() {
    if (Column != 1)
      write("\n");
  }

private:
  void write(StringRef Text) {
    Out << Text;
    size_t LastBreak = Text.rfind('\n');
    if (LastBreak == StringRef::npos) {
      Column += Text.size();
      return;
    }
    Line += Text.count('\n');
    Column = Text.size() - LastBreak;
  }

  void markLine(unsigned NewLine) {
    endLine();
    Out << "# " << NewLine << '\n';
    Line = NewLine;
  }

  void markFile(const SourceFile *NewFile, unsigned NewLine, StringRef Flag) {
    endLine();
    Out << "# " << NewLine << " \"";
    Out.write_escaped(NewFile->Name) << '"' << Flag << (NewFile->IsSystem ? " 3\n" : "\n");
    File = NewFile;
    Line = NewLine;
  }

  static bool includes(const SourceFile *Outer, const SourceFile *Inner) {
    while (Inner && Inner != Outer)
      Inner = Inner->Includer;
    return Inner != nullptr;
  }

  /// Leaves and enters files one at a time, so that Clang knows the chain of includes.
  void moveToFile(const SourceFile *Target, unsigned TargetLine) {
    while (File && File->Includer && !includes(File, Target))
      markFile(File->Includer, File->IncludeLine, " 2");
    if (File == Target)
      return;
    if (!Target->Includer) {
      markFile(Target, TargetLine, "");
      return;
    }
    moveToFile(Target->Includer, Target->IncludeLine);
    markLine(Target->IncludeLine);
    markFile(Target, TargetLine, " 1");
  }

  void moveToLine(unsigned Target) {
    if (Target < Line || Target > Line + MostEmptyLines)
      markLine(Target);
    while (Line < Target)
      write("\n");
  }

  void moveToColumn(const Token &Next) {
    unsigned Earliest = Column == 1 || Next.TouchesPrevious ? Column : Column + 1;
    bool IsExact = Wanted == Layout::Exact && !File->IsSystem && Next.Column <= LastExactColumn;
    if (IsExact && Next.Column < Earliest) {
      markLine(Line);
      Earliest = 1;
    }
    unsigned Target = IsExact || Column == 1 ? std::max(Next.Column, Earliest) : Earliest;
    Out.indent(Target - Column);
    Column = Target;
  }

  raw_string_ostream Out;
  Layout Wanted;
  const SourceFile *File = nullptr;
  unsigned Line = 1, Column = 1;
};

} // namespace

std::optional<size_t> matchingBracket(ArrayRef<Token> Tokens, size_t Index) {
  int Step = Tokens[Index].opensBracket() ? 1 : -1;
  int Depth = 0;
  // Going back from 0 wraps round, which ends the loop too.
  for (; Index < Tokens.size(); Index += Step) {
    Depth += int(Tokens[Index].opensBracket()) - int(Tokens[Index].closesBracket());
    if (Depth == 0)
      return Index;
  }
  return std::nullopt;
}

std::string printTokens(ArrayRef<Token> Tokens, StringRef MainFile, Layout Wanted) {
  std::string Text;
  Printer Output(Text, MainFile, Wanted);
  for (const Token &Next : Tokens)
    Output.print(Next);
  Output.endLine();
  return Text;
}

} // namespace waste
