// NVTX for C++. No tool is attached, so its objects take their arguments and do nothing.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0

#include "nvToolsExt.h"

#include <string>

namespace nvtx3 {
inline namespace v1 {

class domain {
public:
  struct global {};

  template <class TDomain = global> static const domain &get() noexcept {
    static const domain only{};
    return only;
  }
  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

struct rgb {
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

// The destructor spares a range the warning about unused variables.
#define WASTE_IGNORING(name)                                                                       \
  struct name {                                                                                    \
    template <class... TArguments> name(const TArguments &...) noexcept {}                         \
    ~name() {}                                                                                     \
    template <class... TTags> static const name &get() noexcept {                                  \
      static const name only;                                                                      \
      return only;                                                                                 \
    }                                                                                              \
  };
#define WASTE_IGNORING_IN_DOMAIN(name)                                                             \
  template <class TDomain = domain::global> WASTE_IGNORING(name##_in) using name = name##_in<>;

WASTE_IGNORING(color)
WASTE_IGNORING(category)
WASTE_IGNORING(message)
WASTE_IGNORING(payload)
WASTE_IGNORING(event_attributes)
WASTE_IGNORING(range_handle)
WASTE_IGNORING_IN_DOMAIN(named_category)
WASTE_IGNORING_IN_DOMAIN(registered_string)
WASTE_IGNORING_IN_DOMAIN(scoped_range)
WASTE_IGNORING_IN_DOMAIN(unique_range)
#undef WASTE_IGNORING
#undef WASTE_IGNORING_IN_DOMAIN

template <class TDomain = domain::global, class... TArguments>
void mark_in(const TArguments &...) noexcept {}
template <class... TArguments> void mark(const TArguments &...) noexcept {}

template <class TDomain = domain::global, class... TArguments>
range_handle start_range_in(const TArguments &...) noexcept {
  return {};
}
template <class... TArguments> range_handle start_range(const TArguments &...) noexcept {
  return {};
}
template <class TDomain = domain::global> void end_range_in(range_handle) noexcept {}
inline void end_range(range_handle) noexcept {}

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IF_IN(domain, condition) (void)::nvtx3::scoped_range_in<domain>(condition);
#define NVTX3_FUNC_RANGE_IF(condition)                                                             \
  NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, bool(condition))
#define NVTX3_FUNC_RANGE_IN(domain) NVTX3_FUNC_RANGE_IF_IN(domain, true)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IF(true)

#endif
