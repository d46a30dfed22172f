#include "devrt/base/platform/Frames.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <span>
#include <unwind.h>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the toolchain's names.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;
extern "C" void __register_frame(const void *Tables);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace waste::platform {
namespace {

/// Innermost first. The first is empty, and marks where the stack ends.
std::vector<Frame> ownFrames() {
  std::vector<Frame> Frames(1);
  // With each function, the unwinder gives the top of the frame that it has just left.
  const auto Visit = [](_Unwind_Context *Context, void *Into) {
    auto &Found = *static_cast<std::vector<Frame> *>(Into);
    Found.back().Top = _Unwind_GetCFA(Context);
    Found.push_back({0, _Unwind_GetRegionStart(Context), 0});
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(Visit, &Frames);
  Frames.pop_back();
  for (Frame &Each : Frames)
    Each.Stack = Frames.back().Top;
  return Frames;
}

} // namespace

std::optional<Frame> frameHolding(uintptr_t Address) {
  const std::vector<Frame> Frames = ownFrames();
  const auto Found =
      std::ranges::find_if(Frames, [&](const Frame &Each) { return Address < Each.Top; });
  return Found == Frames.end() || Found == Frames.begin() ? std::nullopt : std::optional(*Found);
}

bool hasReturned(const Frame &Call) {
  const std::vector<Frame> Frames = ownFrames();
  return !Frames.empty() && Frames.front().Stack == Call.Stack &&
         std::ranges::none_of(Frames, [&](const Frame &Each) {
           return Each.Top == Call.Top && Each.Function == Call.Function;
         });
}

void showOwnFramesToUnwinder() {
  if (_Unwind_FindEnclosingFunction(reinterpret_cast<char *>(showOwnFramesToUnwinder) + 1))
    return;
  const auto *Base = reinterpret_cast<const char *>(&__ehdr_start);
  for (const Elf64_Phdr &Each : std::span(
           reinterpret_cast<const Elf64_Phdr *>(Base + __ehdr_start.e_phoff), __ehdr_start.e_phnum))
    if (Each.p_type == PT_GNU_EH_FRAME) {
      // The index's second word is the distance from there to the tables.
      const char *Field = Base + Each.p_vaddr + sizeof(int32_t);
      int32_t Distance = 0;
      std::memcpy(&Distance, Field, sizeof Distance);
      __register_frame(Field + Distance);
    }
}

} // namespace waste::platform
