// What the exported functions of both APIs add to their implementations.
//
// tools/entry_points.py writes them, from this and each API's Entry.h.
#pragma once

#include "devrt/base/report/HostFinding.h"
#include "headers/driver_types.h"

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

/// Begins an entry point that no header of ours declares under that name.
#define WASTE_EXPORT extern "C" [[gnu::visibility("default")]]

namespace waste::api {

/// Says once that What is not supported, and returns cudaErrorNotSupported.
cudaError_t unsupported(const std::string &What);

/// What must exist before a call. The runtime API makes it, and the driver API insists on it.
enum class Needs : uint8_t { Nothing, Driver, Context };

/// Whether stream 0 means the calling thread's own stream, in the call that it is making.
bool usesThreadsStream();

class PerThreadScope {
public:
  PerThreadScope();
  ~PerThreadScope();

private:
  bool Outer;
};

/// Null for a value that has no name. The generated code has one for each enum of the API.
template <class Enum> const char *enumeratorName(Enum /*Value*/) { return nullptr; }

std::string show(const void *Pointer);
std::string show(const char *Text);
std::string show(dim3 Size);
std::string show(const cudaExtent &Size);
std::string show(const cudaPitchedPtr &Memory);
std::string show(const cudaMemLocation &Location);
bool isReadable(const void *Pointer, size_t Size);

template <class Type> std::string showValue(const Type &Value) {
  if constexpr (std::is_enum_v<Type>) {
    const char *Name = enumeratorName(Value);
    return Name ? Name : std::to_string(Value);
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return std::to_string(Value);
  } else if constexpr (std::is_pointer_v<Type> && !std::is_same_v<Type, const char *>) {
    return show(reinterpret_cast<const void *>(Value));
  } else if constexpr (requires { show(Value); }) {
    return show(Value);
  } else {
    return "{...}";
  }
}

/// An argument of a traced call. A pointer through which the call returns a number, an address or
/// a handle is shown by what it then points to.
struct Argument {
  template <class Type>
  Argument(const char *Name, const Type &Value) : Name(Name), Value(&Value), Show(showAs<Type>) {}

  template <class Type> static std::string showAs(const void *Erased, bool HasSucceeded) {
    const Type &Value = *static_cast<const Type *>(Erased);
    using Target = std::remove_pointer_t<Type>;
    if constexpr (std::is_pointer_v<Type> && std::is_scalar_v<Target> && !std::is_const_v<Target> &&
                  !std::is_same_v<Target, char>)
      if (HasSucceeded && isReadable(Value, sizeof(Target))) // NOLINT(bugprone-sizeof-expression)
        return "&" + showValue(*Value);
    return showValue(Value);
  }

  const char *Name;
  const void *Value;
  std::string (*Show)(const void *Value, bool HasSucceeded);
};

/// Whether an option is interested in each call. It is set before the program starts.
extern bool IsWatchingCalls;

/// Traces a call, and obeys --skip-on-error.
class WatchedCall {
public:
  /// Returns what the program is to see. Only if IsWatchingCalls.
  cudaError_t finish(const char *Name, cudaError_t Result,
                     std::initializer_list<Argument> Arguments) const;

private:
  const uint64_t EarlierFindings = IsWatchingCalls ? report::hostFindingCount() : 0;
};

} // namespace waste::api
