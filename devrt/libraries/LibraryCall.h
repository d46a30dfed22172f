// All that the libraries ask of the runtime, which exports it to them.
#pragma once

#include "devrt/base/report/CallSite.h"
#include "headers/driver_types.h"
#include "headers/library_types.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace waste::libraries {

enum class Use : uint8_t { Read, Write, Update };

/// Count runs of Size bytes, which start Pitch bytes apart.
struct Rows {
  uint64_t Size, Count, Pitch;
};

/// One call of a library's routine: first its operands, then its work.
///
///   LibraryCall Call("cublasSscal", Stream);
///   float *X = Call.operand("x", Pointer, Count, Use::Update);
///   return Call.submit([=] { ... X ... }) ? Success : Failure;
class LibraryCall {
public:
  LibraryCall(const char *Routine, cudaStream_t Stream) : Routine(Routine), Stream(Stream) {}

  /// The real memory behind Count elements that the device must be able to reach. If it cannot,
  /// this reports a finding at the user's line, and submit will refuse.
  template <class Element>
  Element *operand(const char *Name, Element *Pointer, uint64_t Count, Use How) {
    uint64_t Bytes = 0;
    if (__builtin_mul_overflow(Count, sizeof(Element), &Bytes))
      Bytes = UINT64_MAX;
    return static_cast<Element *>(operandBytes(Name, Pointer, Bytes, How));
  }
  void *operandBytes(const char *Name, const void *Pointer, uint64_t Bytes, Use How) {
    return operandRows(Name, Pointer, {Bytes, 1, Bytes}, How);
  }
  void *operandRows(const char *Name, const void *Pointer, Rows Shape, Use How);

  /// Reports "ROUTINE is given WHAT". The routine must then fail.
  void reportBadArgument(const std::string &What) const;
  /// Likewise, for one with which a GPU returns success and a wrong result, as we then do.
  void warnOfArgument(const std::string &What) const;
  /// For work that waits for others in vain.
  void reportDeadlock(std::string Text, std::vector<report::Note> Notes) const;
  report::Location place() const;

  /// A call for the work of this one to make, with operands that only it can know. Its findings
  /// name this call's line, and what it submits runs at once.
  LibraryCall forItsWork() const;

  /// Queues Work on the stream, or captures it into a graph, which may run it many times. False if
  /// an operand or the stream was bad, or the device has failed.
  bool submit(std::function<void()> Work);
  /// For a routine that hands a result to the host.
  bool submitAndWait(std::function<void()> Work);

private:
  struct Range {
    uint64_t Address;
    Rows Shape;
    Use How;
  };

  report::CallSite site() const { return Outer ? *Outer : report::CallSite::here(); }
  static void tellChecks(const std::vector<Range> &Used);

  const char *Routine;
  cudaStream_t Stream;
  std::vector<Range> Operands;
  std::optional<report::CallSite> Outer; ///< Of the call whose work makes this one.
  bool IsSound = true;
};

/// Runs Work at once, with the GPU's floating-point state, as all that is submitted runs. It is for
/// the tables that a routine makes ahead of its work.
void computeAsOnGpu(const std::function<void()> &Work);

/// Says once that What is not supported.
void sayUnsupported(const std::string &What);

/// Prints why a call fails through no fault of the program's.
void sayFailed(const std::string &Why);

/// Work that waits says so again and again, which lets other work start beside it. IsForOwnProcess
/// if only this process can end the wait. False if the device has failed, so it must wait no more.
bool showWaiting(bool IsForOwnProcess);

/// A function of a library that is loaded only when it is needed. Null if there is none, and then
/// Problem says why.
void *loadFunction(const std::string &Library, const std::string &Name, std::string &Problem);

/// Whether the pointer is neither null nor one that only the device can use.
bool isOnHost(const void *Pointer);

/// How many OpenMP threads a routine should use.
unsigned threadCount();

} // namespace waste::libraries

#pragma GCC visibility pop

namespace waste::libraries {

/// Answers a library's GetProperty function. False if it is asked wrongly.
inline bool giveVersionPart(libraryPropertyType Part, int *Result, int Major, int Minor,
                            int Patch) {
  if (!Result || static_cast<unsigned>(Part) > PATCH_LEVEL)
    return false;
  const int Parts[] = {Major, Minor, Patch};
  *Result = Parts[Part];
  return true;
}

} // namespace waste::libraries
