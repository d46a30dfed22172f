// The kinds of fault, as reports print them and suppression files name them.
#pragma once

#include "devrt/base/options/Options.h"

#include <cstdint>
#include <string_view>

namespace waste::report {

enum class Kind : uint8_t {
#define KIND(Id, Name, Check, Description) Id,
#include "devrt/base/options/Kinds.def"
#undef KIND
};

struct KindInfo {
  std::string_view Name;
  uint8_t NeededCheck;
  std::string_view Description;
};

constexpr KindInfo Kinds[] = {
#define KIND(Id, Name, Check, Description) {Name, Check, Description},
#include "devrt/base/options/Kinds.def"
#undef KIND
};

constexpr const KindInfo &infoOf(Kind What) { return Kinds[static_cast<size_t>(What)]; }

} // namespace waste::report
