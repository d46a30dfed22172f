#include "driver/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace waste {
namespace {

/// The prerequisites of the first rule in Text, still escaped.
std::vector<StringRef> prerequisites(StringRef Text) {
  std::vector<StringRef> Files;
  Text = Text.split(':').second;
  while (true) {
    Text = Text.ltrim(' ');
    if (Text.consume_front("\\\n"))
      continue;
    if (Text.empty() || Text.starts_with('\n'))
      return Files;
    size_t End = Text.find_first_of(" \n");
    while (End != StringRef::npos && Text[End - 1] == '\\')
      End = Text.find_first_of(" \n", End + 1);
    Files.push_back(Text.take_front(End));
    Text = Text.substr(End);
  }
}

} // namespace

Error writeDependencies(const DependencyJob &Job) {
  std::string Text;
  for (const DependencyJob::Rule &Rule : Job.Rules) {
    auto Original = MemoryBuffer::getFile(Rule.FromCompiler);
    if (!Original)
      return createStringError("the compiler listed no dependencies for '" + Rule.Target + "'");
    std::vector<StringRef> Files = prerequisites((*Original)->getBuffer());
    Text += Rule.Target + " : " + join(Files, " \\\n    ") + "\n";
    if (Job.EmptyRuleForEachHeader && !Files.empty())
      for (StringRef Header : drop_begin(Files))
        Text += "\n" + Header.str() + ":\n";
  }

  std::error_code Problem;
  raw_fd_ostream Out(Job.Output, Problem);
  if (!Problem) {
    Out << Text;
    Out.flush();
    Problem = Out.error();
    Out.clear_error();
  }
  if (Problem)
    return createStringError("cannot write the dependencies: " + Problem.message());
  return Error::success();
}

std::string escapeForMake(StringRef Path) {
  std::string Escaped;
  for (char Character : Path) {
    if (Character == ' ' || Character == '#')
      Escaped += '\\';
    else if (Character == '$')
      Escaped += '$';
    Escaped += Character;
  }
  return Escaped;
}

} // namespace waste
