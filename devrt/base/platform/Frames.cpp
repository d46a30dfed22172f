#include "devrt/base/platform/Frames.h"

#include <algorithm>
#include <unwind.h>
#include <vector>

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

} // namespace waste::platform
