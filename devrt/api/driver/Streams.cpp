// Callbacks, and operations that write a word of memory or wait for it to have some value.
#include "devrt/api/driver/Entry.h"

#include "devrt/api/common/Handles.h"
#include "devrt/core/stream/Order.h"
#include "devrt/core/stream/Polling.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Allocation.h"
#include "devrt/observers/check/Contents.h"

namespace waste::driver {
namespace {

template <class Word> class WaitForValue final : public stream::Operation {
public:
  WaitForValue(Word &Watched, Word Value, unsigned Test)
      : Operation(Nature::MaySpin), Watched(Watched), Value(Value), Test(Test) {}

  Result run() override {
    stream::pollUntil([&] { return passes(Watched.load()); }, exec::Pace::Stuck);
    stream::noteFlagSeen();
    return {};
  }

  std::string name() const override { return "a wait for a value"; }

private:
  bool passes(Word Now) const {
    switch (Test) {
    case CU_STREAM_WAIT_VALUE_GEQ:
      return static_cast<std::make_signed_t<Word>>(Now - Value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ:
      return Now == Value;
    case CU_STREAM_WAIT_VALUE_AND:
      return (Now & Value) != 0;
    default:
      return static_cast<Word>(~(Now | Value)) != 0;
    }
  }

  std::atomic_ref<Word> Watched;
  Word Value;
  unsigned Test;
};

/// Null unless the device can use an aligned word there.
template <class Word> Word *findWord(uint64_t Address) {
  const std::optional<memory::Region> Range = memory::findRegion(Address);
  if (!Range || Address % sizeof(Word) != 0 || !memory::contains(*Range, Address, sizeof(Word)))
    return nullptr;
  return reinterpret_cast<Word *>(Range->Memory + (Address - Range->Begin));
}

} // namespace

cudaError_t addCallback(cudaStream_t Stream, CUstreamCallback Callback, void *UserData,
                        unsigned Flags) {
  const auto Call = [=](cudaError_t Status) { Callback(Stream, finish(Status), UserData); };
  return api::addCallback(Stream, Call, Callback && Flags == 0);
}

template <class Word>
cudaError_t writeValue(cudaStream_t Stream, uint64_t Address, Word Value, unsigned Flags) {
  return api::callOnStream(Stream, [&](const stream::StreamRef &Target) {
    Word *Real = findWord<Word>(Address);
    if (!Real || !api::hasOnly(Flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER))
      return cudaErrorInvalidValue;
    return stream::submitTask(Target, "a write of a value", [=] {
      check::noteWrite(Address, sizeof Value);
      stream::announceProgress();
      std::atomic_ref<Word>{*Real}.store(Value);
    });
  });
}

template <class Word>
cudaError_t waitForValue(cudaStream_t Stream, uint64_t Address, Word Value, unsigned Flags) {
  return api::callOnStream(Stream, [&](const stream::StreamRef &Target) {
    Word *Real = findWord<Word>(Address);
    if (!Real || !api::isAtMost(Flags, CU_STREAM_WAIT_VALUE_NOR))
      return cudaErrorInvalidValue;
    return stream::submit(Target, std::make_shared<WaitForValue<Word>>(*Real, Value, Flags));
  });
}

template cudaError_t writeValue(cudaStream_t, uint64_t, uint32_t, unsigned);
template cudaError_t writeValue(cudaStream_t, uint64_t, uint64_t, unsigned);
template cudaError_t waitForValue(cudaStream_t, uint64_t, uint32_t, unsigned);
template cudaError_t waitForValue(cudaStream_t, uint64_t, uint64_t, unsigned);

} // namespace waste::driver
