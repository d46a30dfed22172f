// Prints what Clang, the CUDA checks and the lowering have to say about the user's code.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/job/Job.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>

namespace waste {

enum class Severity : uint8_t { Note, Remark, Warning, Error };

/// Columns on the first line of a file are counted from the end of this mark.
constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// Quotes lines from the user's own files, not from the rewritten text. A file may be compiled once
/// for each side, so a message that was printed before is dropped, together with its notes.
class Diagnostics {
public:
  /// Of the job's arguments, -w, -Werror, -Werror=NAME, -Wno-error=NAME and -Wno-NAME matter.
  explicit Diagnostics(const CompileJob &Job);
  Diagnostics() = default;

  /// IncludedFrom has the #include lines that lead to the message's file, outermost first.
  void report(Severity Level, const SourceMessage &Message,
              llvm::ArrayRef<SourceMessage> IncludedFrom = {});

  void error(const SourceMessage &Message) { report(Severity::Error, Message); }
  void note(const SourceMessage &Message) { report(Severity::Note, Message); }

  /// One of our own warnings, which the arguments may silence or turn into an error.
  void warn(llvm::StringRef Name, SourceMessage Message);

  /// Warns of an error in code that only other cards than the default one would run.
  void leaveOut(unsigned Architecture, SourceMessage Why);
  void leaveOut(unsigned Architecture, const Diagnostics &Deferred);

  bool hasErrors() const { return HasErrors; }

  /// A copy for another thread. It prints nothing until its messages are taken over.
  Diagnostics deferred() const;
  void takeOver(const Diagnostics &Deferred);

private:
  struct Kept {
    Severity Level;
    SourceMessage Message;
    std::vector<SourceMessage> IncludedFrom;
  };

  bool hasArgument(const llvm::Twine &Argument) const;
  std::string placeOf(const SourceMessage &Message) const;

  std::vector<std::string> Arguments;
  std::string WorkingDirectory; ///< With its last slash, if paths are shown relative to it.
  llvm::StringSet<> Printed;
  std::optional<std::vector<Kept>> Unprinted;
  bool DropNotes = false;
  bool HasErrors = false;
};

/// A message that belongs to no place in the source.
inline SourceMessage unplaced(const llvm::Twine &Text) { return {"", 0, 0, Text.str()}; }

} // namespace waste
