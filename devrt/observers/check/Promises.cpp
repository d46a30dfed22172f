// Finds reads that a GPU may answer with an old value, though a barrier orders them after a write.
//
// `__ldg` and `const __restrict__` data come through a cache that no write reaches, and a value
// behind `__restrict__` may stay in a register (abi::Promise). To write such data is no fault until
// it is read again, so kernels that work in place pass. An allocation's writes are noted from its
// first such read on; before that, there is no old value to keep.
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/memory/WrittenBytes.h"
#include "devrt/observers/check/Checks.h"

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace waste::check {
namespace {

using abi::Promise;
constexpr auto Relaxed = std::memory_order_relaxed;

/// Zeros, which take memory only where they are written. It is made when it is first needed.
template <class T> class LazyArray {
public:
  ~LazyArray() { std::free(static_cast<void *>(find())); }

  T *find() const { return Elements.load(std::memory_order_acquire); }
  /// Null if memory is short.
  T *obtain(size_t Count) {
    T *Found = find();
    if (Found)
      return Found;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer.
    auto *Made = static_cast<T *>(std::calloc(Count, sizeof(T)));
    if (Elements.compare_exchange_strong(Found, Made))
      return Made;
    std::free(static_cast<void *>(Made));
    return Found;
  }

private:
  std::atomic<T *> Elements = nullptr;
};

/// An allocation of which some read has had a promise.
struct Watched {
  /// Writes this close share the record of where they were made.
  static constexpr uint64_t BytesPerSite = 128;

  uint64_t Begin = 0;
  LazyArray<uint64_t> Written;
  LazyArray<const abi::EventSite *> Sites;
  /// Once a `__restrict__` access has given the size of an element: a hash of each one's last
  /// writer.
  std::atomic<uint32_t> ElementSize = 0;
  LazyArray<uint16_t> Writers;
};

class Allocations {
public:
  Watched *find(uint64_t Begin) {
    for (Watched &Each : std::span(All).first(Count.load(std::memory_order_acquire)))
      if (Each.Begin == Begin)
        return &Each;
    return nullptr;
  }

  /// Null if there are too many.
  Watched *add(uint64_t Begin) {
    if (Watched *Found = find(Begin); Found || Count == All.size())
      return Found;
    const std::scoped_lock Guard(Lock);
    if (!find(Begin) && Count < All.size()) {
      All[Count].Begin = Begin;
      ++Count;
    }
    return find(Begin);
  }

private:
  std::mutex Lock;
  std::array<Watched, 64> All;
  std::atomic<size_t> Count = 0;
};

class Promises final : public exec::Observer {
public:
  explicit Promises(Allocations &Known) : Known(Known) {}

  bool heeds(const abi::EventSite &Site) const override { return Site.Promised != Promise::None; }

  bool ignores(const exec::Event &Access, const exec::KernelRegion &Region) override {
    return Region.Space != exec::AddressSpace::Global ||
           ((Access.Site.Traits & abi::AloneInGlobal) && !exec::mayBeWritten(Access, Region));
  }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    const Promise Made = Access.Site.Promised;
    const bool Writes = Access.Site.Kind != abi::Event::Read;
    for (const exec::Run &Lanes : Runs) {
      const exec::KernelRegion &Region = *Lanes.Region;
      if (Region.Space != exec::AddressSpace::Global || memory::isHeapAddress(Region.Begin))
        continue;
      Watched *Found =
          Made == Promise::MayBreak ? Known.find(Region.Begin) : Known.add(Region.Begin);
      if (!Found)
        continue;
      if (uint32_t Unset = 0; (Made == Promise::Unshared || Made == Promise::Remembered) &&
                              Found->ElementSize.load(Relaxed) == 0)
        Found->ElementSize.compare_exchange_strong(Unset, Lanes.Size);
      if (Writes || Made != Promise::Remembered)
        Lanes.forEachRange([&](const exec::Run &Each) {
          Writes ? noteWrite(Access, Each, *Found) : judgeRead(Access, Each, *Found);
        });
    }
  }

private:
  /// Never 0, and different for all threads of a block.
  static uint16_t hashOf(const exec::Event &Access, unsigned Lane) {
    constexpr uint64_t ThreadsInBlock = 1024, Blocks = 63;
    return (1 + Access.Block.blockNumber() % Blocks) * ThreadsInBlock + Access.threadOf(Lane);
  }

  static void noteWrite(const exec::Event &Access, const exec::Run &Each, Watched &Target) {
    memory::Region Region = *Each.Region;
    const abi::EventSite **Sites = Target.Sites.obtain(Region.Size / Watched::BytesPerSite + 1);
    Region.Written =
        Target.Written.obtain(memory::WrittenBytes::roomFor(Region.Size) / sizeof(uint64_t));
    if (!Sites || !Region.Written)
      return;
    const uint64_t End = Each.Offset + Each.bytes();
    for (uint64_t At = Each.Offset / Watched::BytesPerSite; At * Watched::BytesPerSite < End; ++At)
      std::atomic_ref(Sites[At]).store(&Access.Site, Relaxed);
    if (const uint32_t Size = Target.ElementSize.load(Relaxed))
      if (uint16_t *Writers = Target.Writers.obtain(Region.Size / Size + 1))
        for (uint64_t At = Each.Offset; At < End; At += std::min(Size, Each.Size))
          std::atomic_ref(Writers[At / Size]).store(hashOf(Access, Each.laneAt(At)), Relaxed);
    memory::WrittenBytes(Region).add(Each.Offset, Each.bytes());
  }

  static void judgeRead(const exec::Event &Access, const exec::Run &Each, Watched &Source) {
    const bool IsReadOnly = Access.Site.Promised == Promise::ReadOnly;
    memory::Region Region = *Each.Region;
    Region.Written = Source.Written.find();
    const uint64_t End = Each.Offset + Each.bytes();
    constexpr uint64_t Step = memory::WrittenBytes::WordBytes;
    for (uint64_t First = Each.Offset; Region.Written && First < End; First += Step)
      for (uint64_t Left = memory::WrittenBytes(Region).find(First, std::min(Step, End - First));
           Left; Left &= Left - 1) {
        const uint64_t At = First + std::countr_zero(Left);
        unsigned Lane = Each.laneAt(At);
        if (!IsReadOnly) {
          uint16_t *Writers = Source.Writers.find();
          const uint16_t Writer =
              Writers ? std::atomic_ref(Writers[At / Source.ElementSize]).load(Relaxed) : 0;
          // Where lanes read one element, at most one of them has written it.
          Lane += Each.Stride == 0 && Each.LaneCount > 1 && Writer == hashOf(Access, Lane);
          if (!Writer || Writer == hashOf(Access, Lane))
            continue;
        }
        return report(Access, Lane, Region.Begin + At,
                      std::atomic_ref(Source.Sites.find()[At / Watched::BytesPerSite]).load());
      }
  }

  static void report(const exec::Event &Read, unsigned Lane, uint64_t Address,
                     const abi::EventSite *Write) {
    if (exec::countIfRepeat(report::Kind::Race, Read.Site))
      return;
    const bool IsReadOnly = Read.Site.Promised == Promise::ReadOnly;
    exec::Whereabouts Where = exec::locateGlobal(Address);
    std::vector<report::Note> Notes = exec::noteCallers(Write ? Write->InlinedAt : nullptr);
    Notes.insert(Notes.begin(),
                 {Write ? exec::placeOf(*Write) : report::Location{},
                  IsReadOnly ? "the same launch writes it" : "another thread writes it"});
    Notes.insert(Notes.end(), Where.Notes.begin(), Where.Notes.end());
    Notes.push_back(
        {{},
         IsReadOnly ? "__ldg and const __restrict__ promise that the kernel does not write the "
                      "data, so a GPU may give the old value"
                    : "__restrict__ lets a GPU's compiler keep the old value, even across a "
                      "barrier; remove it from this parameter"});
    exec::reportEvent(Read, Lane,
                      {report::Kind::Race,
                       std::string(IsReadOnly ? "read-only load" : "read through __restrict__") +
                           " of data that has changed, " + Where.Text + ",",
                       "read", std::move(Notes), false});
  }

  Allocations &Known;
};

} // namespace

Check watchPromises() {
  return [Known = std::make_shared<Allocations>()] { return std::make_unique<Promises>(*Known); };
}

} // namespace waste::check
