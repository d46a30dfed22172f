#include "driver/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>

using namespace llvm;
using namespace llvm::opt;

namespace waste {
namespace {

StringRef spelling(const Arg &Given) {
  return (Given.getAlias() ? *Given.getAlias() : Given).getSpelling().rtrim('=');
}

/// Applies nvcc's rules for commas and quotes.
void splitValues(Arg &Given, StringSaver &Strings) {
  const Option &Kind = Given.getOption();
  if (Given.getNumValues() == 0)
    return;
  Words Items = Kind.hasFlag(CommaList) ? splitList(Given.getValue()) : Words{Given.getValue()};
  Given.getValues().clear();
  auto Add = [&](StringRef Value) { Given.getValues().push_back(Strings.save(Value).data()); };
  for (const std::string &Item : Items) {
    if (is_contained({OPT_compiler_options, OPT_linker_options, OPT_archive_options}, Kind.getID()))
      for_each(splitLikeShell(Item), Add);
    else
      Add(unquote(Item));
  }
}

Expected<InputArgList> parseWords(const Words &Given, StringSaver &Strings) {
  SmallVector<const char *> Saved;
  for (const std::string &Word : Given)
    Saved.push_back(Strings.save(Word).data());
  unsigned MissingAt = 0, MissingCount = 0;
  InputArgList Args = compilerOptions().ParseArgs(Saved, MissingAt, MissingCount);
  if (MissingCount != 0)
    return createStringError("'" + Given[MissingAt] + "' needs a value");
  for (Arg *Parsed : Args)
    splitValues(*Parsed, Strings);
  return Args;
}

/// Replaces each --options-file by the words of its files.
class OptionsFileExpander {
public:
  explicit OptionsFileExpander(StringSaver &Strings) : Strings(Strings) {}

  Error add(const Words &Given) {
    Expected<InputArgList> Args = parseWords(Given, Strings);
    if (!Args)
      return Args.takeError();
    auto Next = Given.begin();
    for (const Arg *Files : Args->filtered(OPT_options_file)) {
      auto Position = Given.begin() + Files->getIndex();
      Expanded.insert(Expanded.end(), Next, Position);
      Next = Position + (StringRef(*Position).contains('=') ? 1 : 2);
      for (StringRef Path : Files->getValues())
        if (Error Failure = addFile(Path))
          return Failure;
    }
    Expanded.insert(Expanded.end(), Next, Given.end());
    return Error::success();
  }

  const Words &words() const { return Expanded; }

private:
  Error addFile(StringRef Path) {
    if (any_of(Open, [&](StringRef Outer) { return sys::fs::equivalent(Outer, Path); }))
      return createStringError("options file '" + Path + "' includes itself");
    auto File = MemoryBuffer::getFile(Path);
    if (!File)
      return createStringError("cannot read options file '" + Path +
                               "': " + File.getError().message());
    if ((*File)->getBuffer().contains('\0'))
      return createStringError("options file '" + Path + "' is UTF-16 or binary; save it as UTF-8");
    Open.push_back(Path);
    Error Result = add(splitArguments((*File)->getBuffer()));
    Open.pop_back();
    return Result;
  }

  StringSaver &Strings;
  SmallVector<StringRef> Open;
  Words Expanded;
};

Error rejectUnknown(StringRef Word) {
  bool ForGcc = Word.starts_with("-W") || Word.starts_with("-f") || Word.starts_with("-m") ||
                Word == "-pthread";
  std::string Hint = suggestOption(Word, /*MaxEdits=*/Word.size() < 7 ? 1 : 2);
  if (Hint.empty() && ForGcc)
    Hint = "; options for the host compiler go after -Xcompiler";
  return createStringError("unknown option '" + Word + "'" + Hint);
}

Error checkValue(const Arg &Given, StringRef Value) {
  const Option &Kind = Given.getOption();
  auto Reject = [&](const Twine &Wanted) {
    return createStringError("'" + spelling(Given) + "' takes " + Wanted + ", not '" + Value + "'");
  };
  if (unsigned Number = 0; Kind.hasFlag(Numeric) && Value.getAsInteger(10, Number))
    return Reject("a number");
  SmallVector<StringRef> Allowed = allowedValues(Kind);
  if (!Allowed.empty() && !is_contained(Allowed, Value))
    return Reject((Allowed.size() > 1 ? "one of " : "") + join(Allowed, ", "));
  if (Value.empty() && !Kind.matches(OPT_G7_Ignored))
    return createStringError("'" + spelling(Given) + "' needs a value");
  return Error::success();
}

Error check(const ArgList &Args, const Arg &Given) {
  const Option &Kind = Given.getOption();
  if (Kind.matches(OPT_UNKNOWN) &&
      !Args.hasArg(OPT_forward_to_compiler, OPT_forward_to_linker, OPT_forward_to_both))
    return rejectUnknown(Given.getValue());
  if (Kind.matches(OPT_G8_Refused))
    return createStringError("'" + spelling(Given) + "' is not supported: " + Kind.getHelpText());
  for (StringRef Value : Given.getValues())
    if (Error Failure = checkValue(Given, Value))
      return Failure;
  return Error::success();
}

void warnIfOverridden(const ArgList &Args, const Arg &Given) {
  const Option &Kind = Given.getOption();
  if (Kind.getKind() != Option::SeparateClass || Kind.hasFlag(CommaList | Repeatable) ||
      Kind.matches(OPT_G7_Ignored))
    return;
  StringRef Last = Args.getLastArgValue(Kind.getID());
  if (Last != Given.getValue())
    warn(Args, "'" + spelling(Given) + "' is given more than once; '" + Last + "' replaces '" +
                   Given.getValue() + "'");
}

} // namespace

Expected<InputArgList> parseCommandLine(const Words &Given, StringSaver &Strings) {
  OptionsFileExpander Expander(Strings);
  for (const Words &Part : {splitArguments(std::getenv("NVCC_PREPEND_FLAGS")), Given,
                            splitArguments(std::getenv("NVCC_APPEND_FLAGS"))})
    if (Error Failure = Expander.add(Part))
      return Failure;

  Expected<InputArgList> Args = parseWords(Expander.words(), Strings);
  if (!Args)
    return Args;
  for (const Arg *Parsed : *Args)
    if (Error Failure = check(*Args, *Parsed))
      return Failure;
  for (const Arg *Parsed : *Args)
    warnIfOverridden(*Args, *Parsed);
  return Args;
}

bool isTrue(const ArgList &Args, OptionId Option, bool Default) {
  return Args.hasArg(Option) ? Args.getLastArgValue(Option) == "true" : Default;
}

unsigned numberOf(const ArgList &Args, OptionId Option, unsigned Default) {
  unsigned Number = 0;
  return to_integer(Args.getLastArgValue(Option), Number, 10) ? Number : Default;
}

void warn(const ArgList &Args, const Twine &Message) {
  if (!Args.hasArg(OPT_disable_warnings))
    WithColor::warning(errs(), "wastecc") << Message << '\n';
}

} // namespace waste
