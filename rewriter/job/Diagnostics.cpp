#include "rewriter/job/Diagnostics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace waste {
namespace {

raw_ostream &printSeverity(Severity Level) {
  switch (Level) {
  case Severity::Note:
    return WithColor::note();
  case Severity::Remark:
    return WithColor::remark();
  case Severity::Warning:
    return WithColor::warning();
  case Severity::Error:
    return WithColor::error();
  }
  llvm_unreachable("unknown severity");
}

/// White space as wide as Text, which may hold tabs and UTF-8.
std::string blankOut(StringRef Text) {
  std::string Blank;
  for (char Byte : Text) {
    bool ContinuesCharacter = (Byte & 0xC0) == 0x80;
    if (!ContinuesCharacter)
      Blank += Byte == '\t' ? '\t' : ' ';
  }
  return Blank;
}

void quoteSourceLine(const SourceMessage &Message) {
  if (Message.Line == 0)
    return;
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Message.File);
  if (!File)
    return;
  StringRef Rest = (*File)->getBuffer();
  Rest.consume_front(ByteOrderMark);
  for (unsigned Line = 1; Line < Message.Line && !Rest.empty(); ++Line)
    Rest = Rest.split('\n').second;
  StringRef Text = Rest.split('\n').first.rtrim();
  if (Text.empty())
    return;

  std::string Quote;
  raw_string_ostream(Quote) << format_decimal(Message.Line, 5) << " | " << Text << '\n';
  if (Message.Column != 0)
    Quote += "      | " + blankOut(Text.take_front(Message.Column - 1)) + "^\n";
  errs() << Quote;
}

} // namespace

// Places that come from the IR have absolute paths, however the user named the file.
Diagnostics::Diagnostics(const CompileJob &Job) : Arguments(Job.CompilerArguments) {
  SmallString<128> Directory;
  if (sys::path::is_relative(Job.Input) && !sys::fs::current_path(Directory))
    WorkingDirectory = (Directory + "/").str();
}

void Diagnostics::leaveOut(unsigned Architecture, SourceMessage Why) {
  Why.Text = "the code for compute_" + std::to_string(Architecture) + " is left out: " + Why.Text;
  warn("other-architecture", std::move(Why));
}

void Diagnostics::leaveOut(unsigned Architecture, const Diagnostics &Deferred) {
  for (const Kept &Each : *Deferred.Unprinted)
    if (Each.Level == Severity::Error)
      return leaveOut(Architecture, Each.Message);
}

Diagnostics Diagnostics::deferred() const {
  Diagnostics Copy = *this;
  Copy.Unprinted.emplace();
  return Copy;
}

void Diagnostics::takeOver(const Diagnostics &Deferred) {
  for (const Kept &Each : *Deferred.Unprinted)
    report(Each.Level, Each.Message, Each.IncludedFrom);
}

void Diagnostics::report(Severity Level, const SourceMessage &Message,
                         ArrayRef<SourceMessage> IncludedFrom) {
  HasErrors |= Level == Severity::Error;
  if (Unprinted) {
    Unprinted->push_back({Level, Message, IncludedFrom});
    return;
  }
  if (Level != Severity::Note)
    DropNotes = !Printed.insert(placeOf(Message) + Message.Text).second;
  if (DropNotes)
    return;

  for (const SourceMessage &Include : IncludedFrom)
    errs() << "In file included from " << placeOf(Include) << ":\n";
  WithColor(errs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true) << placeOf(Message) << ": ";
  printSeverity(Level) << Message.Text << '\n';
  if (Level != Severity::Remark)
    quoteSourceLine(Message);
}

void Diagnostics::warn(StringRef Name, SourceMessage Message) {
  if (hasArgument("-w") || hasArgument("-Wno-" + Name)) {
    DropNotes = true;
    return;
  }
  bool IsError = hasArgument("-Werror=" + Name) ||
                 (hasArgument("-Werror") && !hasArgument("-Wno-error=" + Name));
  Message.Text += (" [-W" + Name + "]").str();
  report(IsError ? Severity::Error : Severity::Warning, Message);
}

bool Diagnostics::hasArgument(const Twine &Argument) const {
  return is_contained(Arguments, Argument.str());
}

std::string Diagnostics::placeOf(const SourceMessage &Message) const {
  if (Message.File.empty())
    return "wastecc";
  StringRef Path = Message.File;
  Path.consume_front(WorkingDirectory);
  std::string Place = Path.str();
  if (Message.Line != 0)
    Place += ":" + std::to_string(Message.Line);
  if (Message.Column != 0)
    Place += ":" + std::to_string(Message.Column);
  return Place;
}

} // namespace waste
