// The log of shrUtils, and its small helpers for arrays.
#include "devrt/libraries/cutil/Twins.h"

#include <cstdarg>
#include <mutex>

namespace {

struct Log {
  std::mutex Lock;
  std::string Path = DEFAULTLOGFILE;
  bool IsBegun = false; ///< The first line of a run replaces the file, unless it asks to append.
};

Log &theLog() {
  static Log &TheLog = *new Log;
  return TheLog;
}

bool addToFile(const std::string &Path, bool Appends, const std::string &Text) {
  FILE *File = fopen(Path.c_str(), Appends ? "a" : "w");
  if (File)
    fputs(Text.c_str(), File);
  return File && fclose(File) == 0;
}

int logText(int Modes, int Error, const char *Format, va_list Arguments) {
  char *Formatted = nullptr;
  if (vasprintf(&Formatted, Format, Arguments) < 0)
    return -1;
  const bool IsError = (Modes & ERRORMSG) != 0;
  const std::string Text =
      (IsError ? "\n !!! Error # " + std::to_string(Error) + " at " : "") + Formatted;
  std::free(Formatted);

  Log &State = theLog();
  const std::lock_guard Guard(State.Lock);
  bool IsKept = true;
  if ((Modes & LOGCONSOLE) != 0)
    fputs(Text.c_str(), stdout);
  if ((Modes & LOGFILE) != 0) {
    IsKept = addToFile(State.Path, State.IsBegun || (Modes & APPENDMODE) != 0, Text);
    State.IsBegun = true;
  }
  if ((Modes & MASTER) != 0)
    IsKept &= addToFile(MASTERLOGFILE, /*Appends=*/true, Text);
  return IsError ? Error : IsKept ? 0 : -1;
}

} // namespace

int shrLogEx(int Modes, int Error, const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  const int Result = logText(Modes, Error, Format, Arguments);
  va_end(Arguments);
  return Result;
}

int shrLog(const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  const int Result = logText(LOGBOTH, 0, Format, Arguments);
  va_end(Arguments);
  return Result;
}

void shrSetLogFileName(const char *Path) {
  const std::lock_guard Guard(theLog().Lock);
  theLog().Path = Path ? Path : DEFAULTLOGFILE;
  theLog().IsBegun = false;
}

void shrPrintArray(float *Data, int Count) {
  for (int I = 0; I < Count; ++I)
    shrLog("%d: %.3f\n", I, Data[I]);
}

void shrFillArray(float *Data, int Count) {
  std::generate_n(Data, Count, [] { return static_cast<float>(double{1} * rand() / RAND_MAX); });
}

size_t shrRoundUp(int Step, int Value) {
  return Step > 0 ? (Value + size_t(Step) - 1) / Step * Step : Value;
}
