#include "devrt/ptx/Type.h"

#include <unordered_map>

namespace waste::ptx {

std::optional<Type> parseType(std::string_view Word) {
  using enum Type::Family;
  static const auto &Types =
      *new std::unordered_map<std::string_view, Type>{{"pred", Pred},
                                                      {"b1", {Untyped, 1}},
                                                      {"b8", {Untyped, 8}},
                                                      {"b16", {Untyped, 16}},
                                                      {"b32", {Untyped, 32}},
                                                      {"b64", {Untyped, 64}},
                                                      {"b128", {Untyped, 128}},
                                                      {"u2", {Unsigned, 2}},
                                                      {"u4", {Unsigned, 4}},
                                                      {"u8", U8},
                                                      {"u16", U16},
                                                      {"u32", U32},
                                                      {"u64", U64},
                                                      {"u16x2", {Unsigned, 16, 2}},
                                                      {"s2", {Signed, 2}},
                                                      {"s4", {Signed, 4}},
                                                      {"s8", {Signed, 8}},
                                                      {"s16", S16},
                                                      {"s32", S32},
                                                      {"s64", S64},
                                                      {"s16x2", {Signed, 16, 2}},
                                                      {"f16", F16},
                                                      {"f32", F32},
                                                      {"f64", F64},
                                                      {"f16x2", {Float, 16, 2}},
                                                      {"f32x2", {Float, 32, 2}},
                                                      {"bf16", Bf16},
                                                      {"bf16x2", {BFloat, 16, 2}},
                                                      {"tf32", Tf32},
                                                      {"e4m3", {E4m3, 8}},
                                                      {"e5m2", {E5m2, 8}},
                                                      {"e4m3x2", {E4m3, 8, 2}},
                                                      {"e5m2x2", {E5m2, 8, 2}},
                                                      {"e4m3x4", {E4m3, 8, 4}},
                                                      {"e5m2x4", {E5m2, 8, 4}},
                                                      {"e2m3", {E2m3, 8}},
                                                      {"e2m3x2", {E2m3, 8, 2}},
                                                      {"e2m3x4", {E2m3, 8, 4}},
                                                      {"e3m2", {E3m2, 8}},
                                                      {"e3m2x2", {E3m2, 8, 2}},
                                                      {"e3m2x4", {E3m2, 8, 4}},
                                                      {"e2m1", {E2m1, 4}},
                                                      {"e2m1x2", {E2m1, 4, 2}},
                                                      {"e2m1x4", {E2m1, 4, 4}},
                                                      {"ue8m0x2", {Ue8m0, 8, 2}}};
  auto Found = Types.find(Word);
  return Found == Types.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<Space> parseSpace(std::string_view Word) {
  constexpr std::pair<std::string_view, Space> Spaces[] = {{"reg", Space::Register},
                                                           {"global", Space::Global},
                                                           {"const", Space::Constant},
                                                           {"shared", Space::Shared},
                                                           {"shared::cta", Space::Shared},
                                                           {"shared::cluster", Space::Shared},
                                                           {"local", Space::Local},
                                                           {"param", Space::Parameter},
                                                           {"param::entry", Space::Parameter},
                                                           {"param::func", Space::Parameter}};
  for (auto [Name, Meant] : Spaces)
    if (Name == Word)
      return Meant;
  return std::nullopt;
}

} // namespace waste::ptx
