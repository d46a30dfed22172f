// The structs of a 16-bit format and of its pairs. See format.inc.

#define __WASTE_EACH_NUMBER(FLOATING, INTEGER)                                                     \
  FLOATING(float)                                                                                  \
  FLOATING(double)                                                                                 \
  INTEGER(short)                                                                                   \
  INTEGER(unsigned short)                                                                          \
  INTEGER(int)                                                                                     \
  INTEGER(unsigned)                                                                                \
  INTEGER(long)                                                                                    \
  INTEGER(unsigned long)                                                                           \
  INTEGER(long long)                                                                               \
  INTEGER(unsigned long long)
#define __WASTE_FROM(type, bits)                                                                   \
  __WASTE_HOST_DEVICE __WASTE_ONE(type value) : __x(static_cast<unsigned short>(bits)) {}          \
  __WASTE_HOST_DEVICE __WASTE_ONE &operator=(type value) { return *this = __WASTE_ONE(value); }
#define __WASTE_FROM_FLOATING(type) __WASTE_FROM(type, __waste::encode<__WASTE_FORMAT>(value))
#define __WASTE_TO_INTEGER(type)                                                                   \
  __WASTE_HOST_DEVICE operator type() const {                                                      \
    return __waste::decodeInteger<type, __WASTE_FORMAT>(__x, __waste::Rounding::TowardZero);       \
  }
#define __WASTE_INTEGER(type)                                                                      \
  __WASTE_FROM(type, __waste::encodeInteger<__WASTE_FORMAT>(value, __waste::Rounding::ToNearest))  \
  __WASTE_TO_INTEGER(type)

struct __WASTE_OTHER;

struct __WASTE_ONE {
  __WASTE_ONE() = default;
  __WASTE_HOST_DEVICE constexpr __WASTE_ONE(const __WASTE_RAW_ONE &raw) : __x(raw.x) {}
  __WASTE_HOST_DEVICE __WASTE_ONE &operator=(const __WASTE_RAW_ONE &raw) {
    __x = raw.x;
    return *this;
  }
  __WASTE_HOST_DEVICE volatile __WASTE_ONE &operator=(const __WASTE_RAW_ONE &raw) volatile {
    __x = raw.x;
    return *this;
  }
  __WASTE_HOST_DEVICE volatile __WASTE_ONE &
  operator=(const volatile __WASTE_RAW_ONE &raw) volatile {
    __x = raw.x;
    return *this;
  }
  __WASTE_HOST_DEVICE operator __WASTE_RAW_ONE() const { return {__x}; }
  __WASTE_HOST_DEVICE operator __WASTE_RAW_ONE() const volatile { return {__x}; }

#if __WASTE_HAS_CONVERSIONS
  __WASTE_EACH_NUMBER(__WASTE_FROM_FLOATING, __WASTE_INTEGER)
  __WASTE_TO_INTEGER(char)
  __WASTE_TO_INTEGER(signed char)
  __WASTE_TO_INTEGER(unsigned char)
  __WASTE_HOST_DEVICE operator float() const { return __waste::decode<__WASTE_FORMAT>(__x); }
  __WASTE_HOST_DEVICE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  __WASTE_HOST_DEVICE explicit __WASTE_ONE(__WASTE_OTHER other);
#endif

protected:
  unsigned short __x;
};

struct __attribute__((__aligned__(4))) __WASTE_TWO {
  __WASTE_ONE x, y;

  __WASTE_TWO() = default;
  __WASTE_HOST_DEVICE constexpr __WASTE_TWO(const __WASTE_ONE &low, const __WASTE_ONE &high)
      : x(low), y(high) {}
  __WASTE_HOST_DEVICE __WASTE_TWO(const __WASTE_RAW_TWO &raw)
      : x(__WASTE_RAW_ONE{raw.x}), y(__WASTE_RAW_ONE{raw.y}) {}
  __WASTE_HOST_DEVICE operator __WASTE_RAW_TWO() const {
    return __waste::bitCast<__WASTE_RAW_TWO>(*this);
  }
};

#undef __WASTE_EACH_NUMBER
#undef __WASTE_FROM
#undef __WASTE_FROM_FLOATING
#undef __WASTE_TO_INTEGER
#undef __WASTE_INTEGER
