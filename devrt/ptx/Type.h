// PTX's types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace waste::ptx {

struct Type {
  enum class Family : uint8_t {
    Predicate,
    Untyped,
    Unsigned,
    Signed,
    Float,
    BFloat,
    TensorFloat,
    E4m3,
    E5m2,
    E2m3,
    E3m2,
    E2m1,
    Ue8m0,
  };

  Family Kind = Family::Untyped;
  uint8_t ElementBits = 32;
  uint8_t Count = 1; ///< 2 for a packed type such as f16x2.

  constexpr unsigned bits() const { return ElementBits * Count; }
  constexpr Type element() const { return {Kind, ElementBits}; }
  constexpr Type resized(unsigned Bits) const { return {Kind, static_cast<uint8_t>(Bits)}; }
  constexpr bool isSigned() const { return Kind == Family::Signed; }
  constexpr bool isFloat() const { return Kind >= Family::Float; }
  bool operator==(const Type &) const = default;
};

constexpr Type Pred{Type::Family::Predicate, 1};
constexpr Type U8{Type::Family::Unsigned, 8}, U16 = U8.resized(16), U32 = U8.resized(32),
                                              U64 = U8.resized(64);
constexpr Type S16{Type::Family::Signed, 16}, S32 = S16.resized(32), S64 = S16.resized(64);
constexpr Type F16{Type::Family::Float, 16}, F32 = F16.resized(32), F64 = F16.resized(64);
constexpr Type Bf16{Type::Family::BFloat, 16}, Tf32{Type::Family::TensorFloat, 32};

enum class Space : uint8_t { Generic, Register, Global, Constant, Shared, Local, Parameter };

// Words come without their dot.
std::optional<Type> parseType(std::string_view Word);
std::optional<Space> parseSpace(std::string_view Word);

} // namespace waste::ptx
