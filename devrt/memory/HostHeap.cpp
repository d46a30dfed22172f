// Stands between the program and its allocator, and lists the blocks that pass. A block that comes
// some other way is not listed, and so is not checked.
#include "devrt/memory/HostHeap.h"

#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <new>
#include <pthread.h>
#include <unordered_map>

// AddressSanitizer checks copies itself, and forgives the dynamic loader's leaks only if it sees
// who called. So where it is present, the loader's three functions jump straight to it.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_init();

namespace {

using waste::memory::HostBlock;

/// One tree of millions of blocks would make each allocation slower as the program grows. So each
/// zone of addresses has a tree of its own, for the blocks that are no larger than a zone.
class Blocks {
public:
  void add(uint64_t Begin, uint64_t Size) {
    remove(Begin);
    (Size > ZoneSize ? Large : Zones[Begin / ZoneSize])[Begin] = {Size, ++Count};
  }

  void remove(uint64_t Begin) {
    if (const auto Zone = Zones.find(Begin / ZoneSize);
        Zone == Zones.end() || Zone->second.erase(Begin) == 0)
      Large.erase(Begin);
  }

  /// Zeros if no block holds Address.
  HostBlock find(uint64_t Address) const {
    for (const Tree *Each : {zoneAt(Address), zoneAt(Address - ZoneSize), &Large})
      if (const auto After = Each ? Each->upper_bound(Address) : Tree::const_iterator();
          Each && After != Each->begin())
        if (const auto &[Begin, Rest] = *std::prev(After); Address - Begin < Rest.Size)
          return {Begin, Rest.Size, Rest.Serial};
    return {};
  }

private:
  struct Entry {
    uint64_t Size, Serial;
  };
  using Tree = std::map<uint64_t, Entry>;
  static constexpr uint64_t ZoneSize = 16384;

  const Tree *zoneAt(uint64_t Address) const {
    const auto Zone = Zones.find(Address / ZoneSize);
    return Zone == Zones.end() ? nullptr : &Zone->second;
  }

  std::unordered_map<uint64_t, Tree> Zones;
  Tree Large;
  uint64_t Count = 0;
};

std::mutex Lock;
Blocks *Live = nullptr; ///< Null until this library's constructor has run.

/// Set while the list itself allocates.
[[gnu::tls_model("initial-exec")]] thread_local bool IsInside = false;

template <class Function> void withList(Function Action) {
  if (!Live || IsInside)
    return;
  const std::lock_guard Guard(Lock);
  IsInside = true;
  try {
    Action(*Live);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): the block goes unlisted.
  }
  IsInside = false;
}

void *remember(void *Block, size_t Size) {
  if (Block)
    withList([&](Blocks &List) { List.add(reinterpret_cast<uint64_t>(Block), Size); });
  return Block;
}

/// Out of line, so that its callers can end in a jump.
template <class Allocator, class... Arguments>
[[gnu::noinline]] void *allocate(size_t Size, Allocator *Real, Arguments... Given) noexcept {
  return remember(Real(Given...), Size);
}

void forget(void *Block) {
  withList([&](Blocks &List) { List.remove(reinterpret_cast<uint64_t>(Block)); });
}

/// The definition that ours hides.
template <auto &Function> auto *next(const char *Name) {
  static decltype(&Function) Found = nullptr;
  if (!Found)
    Found = reinterpret_cast<decltype(&Function)>(dlsym(RTLD_NEXT, Name));
  return Found;
}

[[gnu::constructor]] void startListing() {
  auto Release = [] {
    IsInside = false;
    Lock.unlock();
  };
  auto Hold = [] {
    Lock.lock();
    IsInside = true;
  };
  pthread_atfork(Hold, Release, Release);
  Live = new Blocks;
}

} // namespace

bool __wasteFindHostBlock(uint64_t Address, HostBlock *Found) {
  *Found = {};
  withList([&](const Blocks &List) { *Found = List.find(Address); });
  return Found->Serial != 0;
}

// NOLINTBEGIN(readability-identifier-naming)
#define REPLACEMENT extern "C" [[gnu::visibility("default")]]

REPLACEMENT void *malloc(size_t Size) noexcept {
  // Later, dlsym may have an error message to free, and would come back to ask for this.
  next<free>("free");
  auto *Real = next<malloc>("malloc");
  return __asan_init ? Real(Size) : allocate(Size, Real, Size);
}

REPLACEMENT void *calloc(size_t Count, size_t Size) noexcept {
  auto *Real = next<calloc>("calloc");
  return __asan_init ? Real(Count, Size) : allocate(Count * Size, Real, Count, Size);
}

REPLACEMENT void *realloc(void *Block, size_t Size) noexcept {
  forget(Block);
  auto *Real = next<realloc>("realloc");
  return __asan_init ? Real(Block, Size) : allocate(Size, Real, Block, Size);
}

REPLACEMENT void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return remember(next<aligned_alloc>("aligned_alloc")(Alignment, Size), Size);
}

REPLACEMENT int posix_memalign(void **Block, size_t Alignment, size_t Size) noexcept {
  const int Error = next<posix_memalign>("posix_memalign")(Block, Alignment, Size);
  if (Error == 0)
    remember(*Block, Size);
  return Error;
}

REPLACEMENT void free(void *Block) noexcept {
  forget(Block);
  next<free>("free")(Block);
}
// NOLINTEND(readability-identifier-naming)
