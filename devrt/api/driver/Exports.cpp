// Makes the exported functions of the driver API, and cuGetProcAddress's table, from Functions.def.
//
// Each symbol is an indirect function: the dynamic loader asks its resolver for the address of an
// instance of Entry::call. So a row needs no parameter list of its own.
#include "devrt/api/driver/Exports.h"

#include "devrt/api/driver/Implementations.h"
#include "devrt/api/runtime/RuntimeUse.h"
#include "headers/cuda_profiler_api.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <dlfcn.h>
#include <string_view>
#include <utility>

namespace waste::driver {
namespace {

enum class Needs : uint8_t { Nothing, Driver, Context };

// NOLINTBEGIN(bugprone-sizeof-expression)
/// As far as sizes tell.
template <class Left, class Right> consteval bool haveOneLayout() {
  if constexpr (std::is_pointer_v<Left> && std::is_pointer_v<Right>)
    return haveOneLayout<std::remove_pointer_t<Left>, std::remove_pointer_t<Right>>();
  else if constexpr (requires { sizeof(Left) + sizeof(Right); })
    return sizeof(Left) == sizeof(Right);
  else
    return true;
}
// NOLINTEND(bugprone-sizeof-expression)

template <class Declared, class Implemented> constexpr bool Fits = false;
template <class... Declared, class... Implemented>
constexpr bool Fits<CUresult (*)(Declared...), cudaError_t (*)(Implemented...)> =
    (haveOneLayout<Declared, Implemented>() && ...); // NOLINT(misc-redundant-expression)

/// Keeps a call from leaving the traces that a call of the runtime API leaves.
class DriverCall {
public:
  DriverCall() = default;
  DriverCall(const DriverCall &) = delete;
  DriverCall &operator=(const DriverCall &) = delete;
  ~DriverCall() {
    cudaGetLastError();
    api::remember(LastError);
    api::IsInDriverCall = WasInside;
  }

  static cudaError_t check(Needs Wanted) {
    if (Wanted != Needs::Nothing && !isInitialized())
      return cudaErrorInitializationError;
    return Wanted == Needs::Context ? checkContext() : cudaSuccess;
  }

private:
  const cudaError_t LastError = cudaPeekAtLastError();
  const bool WasInside = std::exchange(api::IsInDriverCall, true);
};

template <size_t Size> struct Text {
  consteval Text(const char (&Literal)[Size]) { std::ranges::copy(Literal, Letters); }
  char Letters[Size];
};

template <Text Symbol, Needs Wanted, auto Implementation> struct Entry;

template <Text Symbol, Needs Wanted, class... Parameters,
          cudaError_t (*Implementation)(Parameters...)>
struct Entry<Symbol, Wanted, Implementation> {
  static CUresult call(Parameters... Arguments) {
    const DriverCall Scope;
    const api::WatchedCall Watched(Symbol.Letters);
    const cudaError_t Refusal = DriverCall::check(Wanted);
    const cudaError_t Error =
        Refusal != cudaSuccess ? Refusal : api::call([&] { return Implementation(Arguments...); });
    return toResult(Watched.finish(Error, {api::Argument("", Arguments)...}));
  }

  static CUresult callPerThread(Parameters... Arguments) {
    const api::PerThreadScope Scope;
    return call(Arguments...);
  }
};

/// NVIDIA's NVRTC asks for the driver's private tables, and works as well without them.
bool isInNvrtc(const void *Code) {
  Dl_info Home{};
  return dladdr(Code, &Home) != 0 && std::strstr(Home.dli_fname, "/libnvrtc");
}

template <Text Symbol> CUresult refuse() {
  if (isInNvrtc(__builtin_return_address(0)))
    return CUDA_ERROR_NOT_SUPPORTED;
  const DriverCall Scope;
  return toResult(api::unsupported(Symbol.Letters));
}

struct Row {
  std::string_view Symbol;
  int ReplacedIn;
  void *Plain, *PerThread; ///< Null if we lack it.

  std::string_view name() const { return Symbol.substr(0, Symbol.find("_v")); }
};

} // namespace

#define ADDRESS_OF(...) reinterpret_cast<void *>(&__VA_ARGS__)

// cuda.h defines many names as macros. FUNCTION lets them expand, and the other rows must not.
#define FUNCTION(Name, Wanted, Suffix, Implementation)                                             \
  static_assert(Fits<decltype(&::Name), decltype(&Implementation)>);                               \
  CURRENT(Name, Wanted, Suffix, Implementation)
#define CURRENT(Symbol, Wanted, Suffix, Implementation)                                            \
  EXPORT_FORMS##Suffix(Symbol##_, #Symbol, Entry<#Symbol, Needs::Wanted, &Implementation>)
#define OLDER(Symbol, ReplacedIn, Wanted, Suffix, Implementation)                                  \
  EXPORT_FORMS##Suffix(Symbol##_, #Symbol, Entry<#Symbol, Needs::Wanted, &Implementation>)
#define WITHDRAWN(Symbol, ReplacedIn) EXPORT(Symbol##_, #Symbol, refuse<#Symbol>)
#define REFUSED(Symbol) EXPORT(Symbol##_, #Symbol, refuse<#Symbol>)

#define EXPORT_FORMS(Id, Symbol, ...) EXPORT(Id, Symbol, __VA_ARGS__::call)
#define EXPORT_FORMS_ptds(Id, Symbol, ...)                                                         \
  EXPORT_FORMS(Id, Symbol, __VA_ARGS__) EXPORT(Id##ptds, Symbol "_ptds", __VA_ARGS__::callPerThread)
#define EXPORT_FORMS_ptsz(Id, Symbol, ...)                                                         \
  EXPORT_FORMS(Id, Symbol, __VA_ARGS__) EXPORT(Id##ptsz, Symbol "_ptsz", __VA_ARGS__::callPerThread)
#define EXPORT(Id, Symbol, ...)                                                                    \
  extern "C" void *__wasteResolve_##Id() { return ADDRESS_OF(__VA_ARGS__); }                       \
  WASTE_EXPORT void __wasteExport_##Id() __asm__(Symbol)                                           \
      __attribute__((ifunc("__wasteResolve_" #Id)));

static cudaError_t getProcAddress11(const char *Name, void **Address, int Version, uint64_t Flags) {
  const cudaError_t Error = getProcAddress(Name, Address, Version, Flags, nullptr);
  return Error == cudaSuccess && !*Address ? cudaErrorSymbolNotFound : Error;
}

#include "devrt/api/driver/Functions.def"

#undef FUNCTION
#undef CURRENT
#undef OLDER
#undef WITHDRAWN
#undef REFUSED

#define FUNCTION(Name, Wanted, Suffix, Implementation) CURRENT(Name, Suffix)
#define CURRENT(Symbol, Suffix)                                                                    \
  {#Symbol, INT_MAX, __wasteResolve_##Symbol##_(), PER_THREAD##Suffix(Symbol##_)},
#define OLDER(Symbol, ReplacedIn, Wanted, Suffix, Implementation)                                  \
  {#Symbol, ReplacedIn, __wasteResolve_##Symbol##_(), PER_THREAD##Suffix(Symbol##_)},
#define WITHDRAWN(Symbol, ReplacedIn) {#Symbol, ReplacedIn, nullptr, nullptr},
#define REFUSED(Symbol) {#Symbol, INT_MAX, __wasteResolve_##Symbol##_(), nullptr},
#define PER_THREAD(Id) nullptr
#define PER_THREAD_ptds(Id) __wasteResolve_##Id##ptds()
#define PER_THREAD_ptsz(Id) __wasteResolve_##Id##ptsz()

cudaError_t getProcAddress(const char *Name, void **Address, int Version, uint64_t Flags,
                           cudaDriverEntryPointQueryResult *Status) {
  static const Row Rows[] = {
#include "devrt/api/driver/Functions.def"
  };
  if (!Name || !Address || Flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return cudaErrorInvalidValue;
  const Row *Found = std::ranges::find_if(
      Rows, [&](const Row &Each) { return Each.name() == Name && Version < Each.ReplacedIn; });
  const bool IsPerThread = Flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ||
                           (Flags == CU_GET_PROC_ADDRESS_DEFAULT && api::usesThreadsStream());
  *Address = nullptr;
  if (Found != std::end(Rows))
    *Address = IsPerThread && Found->PerThread ? Found->PerThread : Found->Plain;
  api::give(Status, *Address ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
  return cudaSuccess;
}

} // namespace waste::driver
