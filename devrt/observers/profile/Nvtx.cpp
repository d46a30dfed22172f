// Takes NVTX's ranges and marks to the timeline. Our headers call __wasteNvtx; NVIDIA's, in a
// precompiled program, call the functions that InitializeInjectionNvtx2 hands them.
#include "devrt/base/platform/Threads.h"
#include "devrt/observers/profile/Timeline.h"
#include "headers/nvtx3/nvToolsExt.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace waste::profile {
namespace {

std::string toUtf8(const wchar_t *Text) { return boost::locale::conv::utf_to_utf<char>(Text); }

/// The handle of a domain or of a registered string points to its text.
std::string textOf(int Type, uintptr_t Message) {
  if (Message == 0 || Type < NVTX_MESSAGE_TYPE_ASCII || Type > NVTX_MESSAGE_TYPE_REGISTERED)
    return "";
  return Type == NVTX_MESSAGE_TYPE_UNICODE ? toUtf8(reinterpret_cast<const wchar_t *>(Message))
                                           : reinterpret_cast<const char *>(Message);
}

struct Annotations {
  std::mutex Lock;
  std::set<std::string> Registered;
  std::map<int32_t, size_t> ThreadNumbers;
  /// The open ranges of each thread and domain.
  std::map<std::string, std::vector<SpanId>> Stacks;
  /// The latest range from nvtxRangeStart on each of their tracks, or 0 if it has ended. Such
  /// ranges may overlap without nesting, which those of one track must not.
  std::vector<SpanId> FreeStanding;

  std::string trackOf(nvtxDomainHandle_t Domain) {
    const size_t Number =
        ThreadNumbers.try_emplace(platform::threadId(), ThreadNumbers.size() + 1).first->second;
    return (Domain ? reinterpret_cast<const char *>(Domain) : "NVTX") +
           (", host thread " + std::to_string(Number));
  }

  SpanId start(const std::string &Text) {
    auto Slot = std::ranges::find(FreeStanding, 0);
    if (Slot == FreeStanding.end())
      Slot = FreeStanding.insert(Slot, 0);
    return *Slot = beginSpan("NVTX, ranges " + std::to_string(Slot - FreeStanding.begin() + 1),
                             Text, Category::Range);
  }

  void end(SpanId Range) {
    if (const auto Slot = std::ranges::find(FreeStanding, Range); Slot != FreeStanding.end())
      endSpan(std::exchange(*Slot, 0));
  }

  int64_t push(const std::string &Track, const std::string &Text) {
    std::vector<SpanId> &Open = Stacks[Track];
    Open.push_back(beginSpan(Track, Text, Category::Range));
    return std::ssize(Open) - 1;
  }

  int64_t pop(const std::string &Track) {
    std::vector<SpanId> &Open = Stacks[Track];
    if (Open.empty())
      return -1;
    endSpan(Open.back());
    Open.pop_back();
    return std::ssize(Open);
  }
};

template <int Action, int Type> int64_t sendPlain(uintptr_t Subject) {
  return __wasteNvtx(Action, nullptr, Type, Subject);
}
template <int Action, int Type> int64_t sendInDomain(nvtxDomainHandle_t Domain, uintptr_t Subject) {
  return __wasteNvtx(Action, Domain, Type, Subject);
}
template <int Action>
int64_t sendEventInDomain(nvtxDomainHandle_t Domain, const nvtxEventAttributes_t *Event) {
  return __wasteNvtx(Action, Domain, Event ? Event->messageType : 0,
                     Event ? reinterpret_cast<uintptr_t>(Event->message.ascii) : 0);
}
template <int Action> int64_t sendEvent(const nvtxEventAttributes_t *Event) {
  return sendEventInDomain<Action>(nullptr, Event);
}
template <int Action> int64_t sendNothing() { return sendPlain<Action, 0>(0); }
template <int Action> int64_t sendDomain(nvtxDomainHandle_t Domain) {
  return sendInDomain<Action, 0>(Domain, 0);
}

struct Callback {
  template <class Function>
  Callback(int Module, unsigned Number, Function *Target)
      : Module(Module), Number(Number), Target(reinterpret_cast<void *>(Target)) {}

  int Module;
  unsigned Number;
  void *Target;
};

struct CallbackExports {
  size_t Size;
  int (*FindSlots)(int Module, void ****Slots, unsigned *Count);
};

} // namespace

extern "C" int64_t __wasteNvtx(int Action, nvtxDomainHandle_t Domain, int Type, uintptr_t Subject) {
  if (!keepsTimeline())
    return Action == WASTE_NVTX_PUSH || Action == WASTE_NVTX_POP ? NVTX_NO_PUSH_POP_TRACKING : 0;
  static Annotations &All = *new Annotations;
  const std::string Text = textOf(Type, Subject);
  const std::lock_guard Guard(All.Lock);
  switch (Action) {
  case WASTE_NVTX_MARK:
    beginSpan(All.trackOf(Domain), Text, Category::Mark);
    return 0;
  case WASTE_NVTX_START:
    return static_cast<int64_t>(All.start(Text));
  case WASTE_NVTX_END:
    All.end(Subject);
    return 0;
  case WASTE_NVTX_PUSH:
    return All.push(All.trackOf(Domain), Text);
  case WASTE_NVTX_POP:
    return All.pop(All.trackOf(Domain));
  default:
    return reinterpret_cast<int64_t>(All.Registered.insert(Text).first->c_str());
  }
}

extern "C" [[gnu::visibility("default")]] int
// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks it up by this name.
InitializeInjectionNvtx2(const CallbackExports *(*FindExports)(uint32_t Id)) {
  constexpr int CallbacksId = 1, Core = 1, Domains = 5;
  constexpr int Narrow = NVTX_MESSAGE_TYPE_ASCII, Wide = NVTX_MESSAGE_TYPE_UNICODE;
  const Callback Callbacks[] = {{Core, 1, sendEvent<WASTE_NVTX_MARK>},
                                {Core, 2, sendPlain<WASTE_NVTX_MARK, Narrow>},
                                {Core, 3, sendPlain<WASTE_NVTX_MARK, Wide>},
                                {Core, 4, sendEvent<WASTE_NVTX_START>},
                                {Core, 5, sendPlain<WASTE_NVTX_START, Narrow>},
                                {Core, 6, sendPlain<WASTE_NVTX_START, Wide>},
                                {Core, 7, sendPlain<WASTE_NVTX_END, 0>},
                                {Core, 8, sendEvent<WASTE_NVTX_PUSH>},
                                {Core, 9, sendPlain<WASTE_NVTX_PUSH, Narrow>},
                                {Core, 10, sendPlain<WASTE_NVTX_PUSH, Wide>},
                                {Core, 11, sendNothing<WASTE_NVTX_POP>},
                                {Domains, 1, sendEventInDomain<WASTE_NVTX_MARK>},
                                {Domains, 2, sendEventInDomain<WASTE_NVTX_START>},
                                {Domains, 3, sendInDomain<WASTE_NVTX_END, 0>},
                                {Domains, 4, sendEventInDomain<WASTE_NVTX_PUSH>},
                                {Domains, 5, sendDomain<WASTE_NVTX_POP>},
                                {Domains, 10, sendInDomain<WASTE_NVTX_REGISTER, Narrow>},
                                {Domains, 11, sendInDomain<WASTE_NVTX_REGISTER, Wide>},
                                {Domains, 12, sendPlain<WASTE_NVTX_REGISTER, Narrow>},
                                {Domains, 13, sendPlain<WASTE_NVTX_REGISTER, Wide>}};
  const CallbackExports *Exports = FindExports(CallbacksId);
  if (!Exports)
    return 0;
  for (const Callback &Each : Callbacks) {
    void ***Slots = nullptr;
    unsigned Count = 0;
    if (Exports->FindSlots(Each.Module, &Slots, &Count) && Each.Number < Count &&
        Slots[Each.Number])
      *Slots[Each.Number] = Each.Target;
  }
  return 1;
}

} // namespace waste::profile
