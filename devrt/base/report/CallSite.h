// A place in host code, kept as return addresses. Lines are looked up only for a report.
#pragma once

#include "devrt/base/report/Finding.h"

#include <optional>

namespace waste::report {

class CallSite {
public:
  CallSite() = default;

  /// The calling thread's innermost frames. This takes a few microseconds.
  static CallSite here();
  /// Costs nothing, but cannot see past a library's inline code to its caller.
  static CallSite returningTo(const void *Address);

  /// The innermost line of the user's own code. It has no file if that code has no lines.
  Location locate() const;
  /// The line of Python that led to the code at locate(), if that is compiled code. Or null.
  const Location *pythonCaller() const;

  explicit operator bool() const { return Frames || Instruction != 0; }
  auto operator<=>(const CallSite &) const = default;

private:
  const std::vector<uintptr_t> *Frames = nullptr; ///< Shared by all equal sites.
  uintptr_t Instruction = 0;
  const Location *PythonLine = nullptr;
};

struct StaticObject {
  uint64_t Begin, Size;
};
/// The variable of the program's symbol table that holds Address.
std::optional<StaticObject> findStaticObject(uint64_t Address);

/// Nothing if the place is not known.
std::optional<Note> noteAt(const CallSite &Site, std::string Text);

} // namespace waste::report
