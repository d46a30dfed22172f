// NVTX for C++. Of an event's attributes, only the message is kept.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0

#include "nvToolsExt.h"

#include <memory>
#include <string>
#include <type_traits>

namespace nvtx3 {
inline namespace v1 {

class domain {
public:
  struct global {};

  template <class TDomain = global> static const domain &get() noexcept {
    static const domain only(create(static_cast<TDomain *>(nullptr)));
    return only;
  }
  operator nvtxDomainHandle_t() const noexcept { return handle; }

private:
  explicit domain(nvtxDomainHandle_t handle) : handle(handle) {}

  static nvtxDomainHandle_t create(const global *) { return nullptr; }
  static nvtxDomainHandle_t create(const char *name) { return nvtxDomainCreateA(name); }
  static nvtxDomainHandle_t create(const wchar_t *name) { return nvtxDomainCreateW(name); }
  template <class TDomain> static auto create(const TDomain *) -> decltype(create(TDomain::name)) {
    return create(TDomain::name);
  }

  nvtxDomainHandle_t handle;
};

struct rgb {
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

#define WASTE_IGNORING(name)                                                                       \
  struct name {                                                                                    \
    template <class... TArguments> constexpr name(const TArguments &...) noexcept {}               \
    template <class... TTags> static const name &get() noexcept {                                  \
      static const name only;                                                                      \
      return only;                                                                                 \
    }                                                                                              \
  }
WASTE_IGNORING(color);
WASTE_IGNORING(category);
WASTE_IGNORING(payload);
template <class TDomain = domain::global> WASTE_IGNORING(named_category_in);
using named_category = named_category_in<>;
#undef WASTE_IGNORING

template <class TDomain = domain::global> class registered_string_in {
public:
  explicit registered_string_in(const char *text) noexcept
      : handle(nvtxDomainRegisterStringA(domain::get<TDomain>(), text)) {}
  explicit registered_string_in(const wchar_t *text) noexcept
      : handle(nvtxDomainRegisterStringW(domain::get<TDomain>(), text)) {}
  template <class TLetter>
  explicit registered_string_in(const std::basic_string<TLetter> &text) noexcept
      : registered_string_in(text.c_str()) {}

  template <class TMessage> static const registered_string_in &get() noexcept {
    static const registered_string_in only(TMessage::message);
    return only;
  }
  nvtxStringHandle_t get_handle() const noexcept { return handle; }

private:
  nvtxStringHandle_t handle;
};
using registered_string = registered_string_in<>;

class message {
public:
  message(const char *text) noexcept : type(NVTX_MESSAGE_TYPE_ASCII) { value.ascii = text; }
  message(const wchar_t *text) noexcept : type(NVTX_MESSAGE_TYPE_UNICODE) { value.unicode = text; }
  message(nvtxStringHandle_t text) noexcept : type(NVTX_MESSAGE_TYPE_REGISTERED) {
    value.registered = text;
  }
  template <class TLetter>
  message(const std::basic_string<TLetter> &text) noexcept : message(text.c_str()) {}
  template <class TDomain>
  message(const registered_string_in<TDomain> &text) noexcept : message(text.get_handle()) {}

  nvtxMessageType_t get_type() const noexcept { return type; }
  nvtxMessageValue_t get_value() const noexcept { return value; }

private:
  nvtxMessageType_t type;
  nvtxMessageValue_t value;
};

class event_attributes {
public:
  event_attributes() noexcept : attributes() {
    attributes.version = NVTX_VERSION;
    attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  }
  template <class TFirst, class... TRest>
  explicit event_attributes(const TFirst &first, const TRest &...rest) noexcept
      : event_attributes(rest...) {
    take(first, std::is_convertible<const TFirst &, message>());
  }

  const nvtxEventAttributes_t *get() const noexcept { return &attributes; }

private:
  template <class TOther> void take(const TOther &, std::false_type) {}
  void take(const message &text, std::true_type) {
    attributes.messageType = text.get_type();
    attributes.message = text.get_value();
  }

  nvtxEventAttributes_t attributes;
};

template <class TDomain = domain::global, class... TArguments>
void mark_in(const TArguments &...arguments) noexcept {
  nvtxDomainMarkEx(domain::get<TDomain>(), event_attributes(arguments...).get());
}
template <class... TArguments> void mark(const TArguments &...arguments) noexcept {
  mark_in(arguments...);
}

class range_handle {
public:
  constexpr range_handle(std::nullptr_t = nullptr) noexcept : id(0) {}
  constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id(id) {}
  constexpr explicit operator bool() const noexcept { return id != 0; }
  constexpr nvtxRangeId_t get_value() const noexcept { return id; }
  friend constexpr bool operator==(range_handle a, range_handle b) { return a.id == b.id; }
  friend constexpr bool operator!=(range_handle a, range_handle b) { return a.id != b.id; }

private:
  nvtxRangeId_t id;
};

template <class TDomain = domain::global, class... TArguments>
range_handle start_range_in(const TArguments &...arguments) noexcept {
  return range_handle(
      nvtxDomainRangeStartEx(domain::get<TDomain>(), event_attributes(arguments...).get()));
}
template <class... TArguments> range_handle start_range(const TArguments &...arguments) noexcept {
  return start_range_in(arguments...);
}
template <class TDomain = domain::global> void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<TDomain>(), range.get_value());
}
inline void end_range(range_handle range) noexcept { end_range_in(range); }

template <class TDomain = domain::global> class scoped_range_in {
public:
  template <class... TArguments> explicit scoped_range_in(const TArguments &...arguments) noexcept {
    nvtxDomainRangePushEx(domain::get<TDomain>(), event_attributes(arguments...).get());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
  ~scoped_range_in() { nvtxDomainRangePop(domain::get<TDomain>()); }
};
using scoped_range = scoped_range_in<>;

template <class TDomain = domain::global> class unique_range_in {
public:
  template <class... TArguments>
  explicit unique_range_in(const TArguments &...arguments) noexcept
      : range(start_range_in<TDomain>(arguments...)) {}

private:
  struct ender {
    using pointer = range_handle;
    void operator()(range_handle range) const noexcept { end_range_in<TDomain>(range); }
  };
  std::unique_ptr<range_handle, ender> range;
};
using unique_range = unique_range_in<>;

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IF_IN(domain, condition)                                                  \
  const ::std::unique_ptr<::nvtx3::scoped_range_in<domain>> __waste_function_range(                \
      (condition) ? new ::nvtx3::scoped_range_in<domain>(__func__) : nullptr);
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
#define NVTX3_FUNC_RANGE_IN(domain)                                                                \
  const ::nvtx3::scoped_range_in<domain> __waste_function_range(__func__);
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)

#endif
