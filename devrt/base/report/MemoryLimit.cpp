#include "devrt/base/report/MemoryLimit.h"

#include <array>
#include <cstdio>
#include <exception>
#include <sys/resource.h>
#include <system_error>

namespace waste::report {
namespace {

/// This allocates nothing.
std::array<char, 64> formatLimit() {
  std::array<char, 64> Text{};
  rlim_t Least = RLIM_INFINITY;
  for (const auto &[Resource, Letter] : {std::pair(RLIMIT_AS, 'v'), std::pair(RLIMIT_DATA, 'd')})
    if (rlimit Limit{}; getrlimit(Resource, &Limit) == 0 && Limit.rlim_cur < Least) {
      Least = Limit.rlim_cur;
      std::snprintf(Text.data(), Text.size(), "'ulimit -%c' keeps the process to %lu MiB", Letter,
                    Least >> 20);
    }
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
