// All that the libraries ask of the runtime, which exports it to them.
#pragma once

#include "headers/driver_types.h"
#include "headers/library_types.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace waste::libraries {

enum class Use : uint8_t { Read, Write, Update };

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
  void *operandBytes(const char *Name, const void *Pointer, uint64_t Bytes, Use How);

  /// Queues Work on the stream, or captures it into a graph, which may run it many times. False if
  /// an operand or the stream was bad, or the device has failed.
  bool submit(std::function<void()> Work);
  /// For a routine that hands a result to the host.
  bool submitAndWait(std::function<void()> Work);

private:
  struct Range {
    uint64_t Address, Bytes;
    Use How;
  };

  const char *Routine;
  cudaStream_t Stream;
  std::vector<Range> Operands;
  bool IsSound = true;
};

/// Says once that What is not supported.
void sayUnsupported(const std::string &What);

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
