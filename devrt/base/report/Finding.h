// A fault in the user's program, as data.
#pragma once

#include "devrt/base/options/Kinds.h"

#include <cstdint>
#include <string>
#include <vector>

namespace waste::report {

/// An empty File means that the place is not known.
struct Location {
  std::string File;
  uint32_t Line = 0, Column = 0;

  auto operator<=>(const Location &) const = default;
};

struct Note {
  Location Place;
  std::string Text;
};

struct Finding {
  Kind What;
  Location Place;
  std::string Text;  ///< The headline.
  std::string Label; ///< Stands beside the caret.
  std::vector<Note> Notes;
  bool GpuReports;
  bool IsWarning = false;     ///< Never changes the exit status.
  bool IsRefusedCall = false; ///< The call at fault does nothing, and returns an error.
};

/// Prints the first finding of each kind at each source line, and counts the rest. Drops it if its
/// check is off or it is suppressed. Under --quit-on-error, an error ends the process.
void submit(const Finding &Found);

/// Counts one more finding and returns true, if one of this kind was printed for this line. This
/// spares a kernel that faults a million times from describing each fault.
bool countIfRepeat(Kind What, const char *File, uint32_t Line, bool IsWarning = false);

/// Prints a problem of wastecc's own, such as a missing plug-in, as "wastecc: error: TEXT".
void printError(const std::string &Text);
/// Likewise, for one that loses work which the program was told is under way, so the run fails.
void failRun(const std::string &Text);

} // namespace waste::report
