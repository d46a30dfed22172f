#include "devrt/base/report/MemoryLimit.h"

#include "devrt/base/platform/Resources.h"

#include <array>
#include <cstdio>
#include <exception>
#include <system_error>

namespace waste::report {
namespace {

/// This allocates nothing.
std::array<char, 64> formatLimit() {
  std::array<char, 64> Text{};
  if (const std::optional<platform::MemoryLimit> Limit = platform::memoryLimit())
    std::snprintf(Text.data(), Text.size(), "'ulimit -%c' keeps the process to %lu MiB",
                  Limit->UlimitOption, Limit->Bytes >> 20);
  return Text;
}

/// Null if the exception that nothing has caught is not one that a limit causes.
const char *whatIsLacking() {
  try {
    if (std::current_exception())
      throw;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  } catch (const std::system_error &Error) {
    if (Error.code() == std::errc::resource_unavailable_try_again)
      return "a thread cannot be started";
  } catch (...) {
    return nullptr;
  }
  return nullptr;
}

std::terminate_handler Previous;

/// A call of the API turns such an exception into an error code. This is for all other places.
[[gnu::constructor(101)]] void explainTermination() {
  Previous = std::set_terminate([] {
    const auto Limit = formatLimit();
    if (const char *Lack = Limit[0] != '\0' ? whatIsLacking() : nullptr)
      std::fprintf(stderr, "wastecc: error: %s, and %s\n", Lack, Limit.data());
    Previous();
  });
}

} // namespace

std::string describeMemoryLimit() { return formatLimit().data(); }

} // namespace waste::report
