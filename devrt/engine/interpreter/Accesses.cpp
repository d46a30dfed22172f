// Loads, stores and atomics, through the same windows and the same checks as in compiled code.
#include "devrt/engine/interpreter/WarpRunner.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/interpreter/Work.h"
#include "devrt/ptx/Meanings.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace waste::interpreter {
namespace {

using abi::WarpSize, ptx::Action, ptx::Order, ptx::Update;

const abi::Window &windowOf(const abi::Block &Block, const abi::Site &Site) {
  return reinterpret_cast<const abi::Window *>(&Block + 1)[Site.Window];
}

/// Returns the lanes that the window does not admit.
WASTE_VECTORIZED uint32_t translate(abi::Window Window, unsigned AlignLog2,
                                    const uint64_t *__restrict Addresses, char **__restrict Real) {
  uint32_t Refused = 0;
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane) {
    uint64_t Offset = Addresses[Lane] - Window.Begin;
    Real[Lane] = std::bit_cast<char *>(std::bit_cast<uint64_t>(Window.Memory) + Offset);
    Refused |= uint32_t{std::rotr(Offset, static_cast<int>(AlignLog2)) >= Window.Limit} << Lane;
  }
  return Refused;
}

template <class T> T compareAndSwap(T *At, T Expected, T Desired) {
  return __sync_val_compare_and_swap(At, Expected, Desired);
}

/// Other workers may be at the same memory, so each value moves in one piece.
template <class T>
using Whole = std::conditional_t<sizeof(T) == 16, long long __attribute__((vector_size(16))), T>;
template <class T> T loadWhole(const char *From) {
  Whole<T> Value = *reinterpret_cast<const volatile Whole<T> *>(From);
  return std::bit_cast<T>(Value);
}
template <class T> void storeWhole(char *To, T Value) {
  *reinterpret_cast<volatile Whole<T> *>(To) = std::bit_cast<Whole<T>>(Value);
}

/// Global memory treats a denormal float as zero. Asking where At lies is slow, so it comes last.
template <class Real> Real atomicSum(const char *At, Real X, Real Y) {
  using ptx::meaning::flush;
  const Real Sum = X + Y,
             Flushed = sizeof(Real) == sizeof(float) ? flush(flush(X) + flush(Y)) : Sum;
  const bool Matters = __waste::toBits(Flushed) != __waste::toBits(Sum);
  return Matters && __wasteAddressSpace(std::bit_cast<uint64_t>(At)) == 0 ? Flushed : Sum;
}

template <class T> T updated(Update How, const char *At, T Old, T Operand) {
  constexpr T SignBit = T{1} << (8 * sizeof(T) - 1);
  using Real = std::conditional_t<sizeof(T) == sizeof(float), float, double>;
  switch (How) {
  case Update::Add:
    return Old + Operand;
  case Update::FloatAdd:
    if constexpr (sizeof(T) == sizeof(Real))
      return std::bit_cast<T>(
          atomicSum(At, std::bit_cast<Real>(Old), std::bit_cast<Real>(Operand)));
    return Old;
  case Update::And:
    return Old & Operand;
  case Update::Or:
    return Old | Operand;
  case Update::Xor:
    return Old ^ Operand;
  case Update::UnsignedMin:
    return std::min(Old, Operand);
  case Update::UnsignedMax:
    return std::max(Old, Operand);
  case Update::SignedMin:
    return std::min<T>(Old ^ SignBit, Operand ^ SignBit) ^ SignBit;
  case Update::SignedMax:
    return std::max<T>(Old ^ SignBit, Operand ^ SignBit) ^ SignBit;
  default:
    return Operand;
  }
}

template <class T> T update(Update How, char *At, T Operand, bool IsContended) {
  T Old = loadWhole<T>(At);
  if (!IsContended) {
    storeWhole(At, updated(How, At, Old, Operand));
    return Old;
  }
  while (true) {
    T Found = compareAndSwap(reinterpret_cast<T *>(At), Old, updated(How, At, Old, Operand));
    if (std::exchange(Old, Found) == Found)
      return Found;
  }
}

/// A plain load or store of one word by all lanes, which most accesses are.
struct WordAccess {
  abi::Window Window;
  const char *Addresses;
  uint64_t Offset, Base;
  char *Data;
  bool Stores;
};

/// Half a warp is a row of the usual two-dimensional block, and mostly reaches one word or a run.
template <class Address, class Word>
[[gnu::always_inline]] inline bool moveWordsAs(const WordAccess &Access) {
  constexpr unsigned RowSize = WarpSize / 2;
  const auto *Addresses = reinterpret_cast<const Address *>(Access.Addresses);
  auto OffsetOf = [&](Address Of) {
    return Access.Base + static_cast<Address>(Of + Access.Offset) - Access.Window.Begin;
  };
  uint64_t Farthest = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Farthest =
        std::max(Farthest, std::rotr(OffsetOf(Addresses[Lane]), std::countr_zero(sizeof(Word))));
  if (Farthest >= Access.Window.Limit)
    return false;

  auto *Data = reinterpret_cast<Word *>(Access.Data);
  for (const Address *End = Addresses + WarpSize; Addresses != End;
       Addresses += RowSize, Data += RowSize) {
    auto WordOf = [&](unsigned Lane) {
      return reinterpret_cast<Word *>(Access.Window.Memory + OffsetOf(Addresses[Lane]));
    };
    Address OffWord = 0, OffRun = 0;
#pragma clang loop vectorize_width(RowSize) unroll(disable)
    for (Address Lane = 0; Lane < RowSize; ++Lane) {
      OffWord |= Addresses[Lane] - Addresses[0];
      OffRun |= Addresses[Lane] - Addresses[0] - Lane * Address{sizeof(Word)};
    }
    if (!OffRun)
      std::memcpy(Access.Stores ? WordOf(0) : Data, Access.Stores ? Data : WordOf(0),
                  RowSize * sizeof(Word));
    else if (Access.Stores)
      for (unsigned Lane = 0; Lane < RowSize; ++Lane)
        *WordOf(Lane) = Data[Lane];
    else if (!OffWord)
      std::fill_n(Data, RowSize, Word{*WordOf(0)});
    else
      for (unsigned Lane = 0; Lane < RowSize; ++Lane)
        Data[Lane] = *WordOf(Lane);
  }
  return true;
}

/// Does nothing and returns false, unless the window admits all lanes.
WASTE_VECTORIZED bool moveWords(const WordAccess &Access, unsigned AddressSize, unsigned WordSize) {
  if (AddressSize == sizeof(uint32_t))
    return WordSize == sizeof(uint32_t) ? moveWordsAs<uint32_t, uint32_t>(Access)
                                        : moveWordsAs<uint32_t, uint64_t>(Access);
  return WordSize == sizeof(uint32_t) ? moveWordsAs<uint64_t, uint32_t>(Access)
                                      : moveWordsAs<uint64_t, uint64_t>(Access);
}

thread_local const Instruction *RunningFetch;

} // namespace

void WarpRunner::resolve(const Path &Running, const Words &Addresses, char **Real) {
  const abi::Site &Site = Running.At->At->Place;
  if (Site.Memory == abi::Space::Local) {
    exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
      char *Variable = Running.In->locals(Lane) + Running.In->Code->SoleLocal;
      uint64_t Offset = Addresses[Lane] - std::bit_cast<uint64_t>(Variable);
      select(Lane);
      Real[Lane] = static_cast<char *>(__wasteResolve(&Site, Variable, Offset));
      if (Writes && Real[Lane] != Variable + Offset)
        Writes->spoil();
    });
    return;
  }
  const abi::Window &Window = windowOf(Block, Site);
  uint32_t Refused = translate(Window, Site.AlignLog2, Addresses.data(), Real) & Running.Lanes;
  exec::forEachLane(Refused, [&](unsigned Lane) {
    uint64_t Offset = Addresses[Lane] - Window.Begin;
    select(Lane);
    Real[Lane] = std::rotr(Offset, Site.AlignLog2) < Window.Limit
                     ? Window.Memory + Offset
                     : static_cast<char *>(__wasteResolve(&Site, nullptr, Addresses[Lane]));
    // Only a faulty access is left without a window.
    if (Writes && std::rotr(Addresses[Lane] - Window.Begin, Site.AlignLog2) >= Window.Limit)
      Writes->spoil();
  });
}

void WarpRunner::noteWrites(const Path &Running, const Words &Addresses, char *const *Real) {
  const Instruction &Access = *Running.At;
  const uint32_t Size = Access.At->Place.Size;
  const bool Publishes =
      Access.What == Action::Atomic || Access.Source->Mode.Ordering != Order::Weak;
  const exec::ClusterRunner &Cluster = Owner.cluster();
  const std::span<char> Own[] = {
      Stack, {Cluster.shared(), Cluster.shared(Cluster.size() - 1) + Cluster.sharedSize()}};
  exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
    if (std::ranges::none_of(Own, [&](std::span<char> Each) {
          return Addresses[Lane] - std::bit_cast<uint64_t>(Each.data()) < Each.size();
        }))
      for (uint32_t Done = 0; Done < Size; Done += sizeof(uint64_t))
        Writes->noteWrite(Addresses[Lane], Real[Lane] + Done,
                          std::min<uint32_t>(Size, sizeof(uint64_t)), Publishes);
  });
}

void WarpRunner::fetch(const Path &Running) {
  const Instruction &Fetch = *(RunningFetch = Running.At);
  Work += WorkOfLaneFetch * std::popcount(Running.Lanes);
  alignas(64) char Results[WarpSize * sizeof(__uint128_t)];
  exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
    const char *Arguments[MaxArguments], **Free = Arguments;
    for (Operand Each : Fetch.Arguments)
      *Free++ = read(Running, Each) + Lane * Each.Bytes;
    select(Lane);
    Fetch.Compute(Results + Lane * Fetch.Results[0].Bytes, Arguments);
  });
  write(Running, Fetch.Results[0], Results);
}

void WarpRunner::access(const Path &Running) {
  const Instruction &Access = *Running.At;
  const bool Stores = Access.What == Action::Store;
  if (Access.MovesWords && Running.Lanes == UINT32_MAX &&
      !(Stores && Writes && Access.Source->Mode.Where != ptx::Space::Shared)) {
    const Operand Address = Access.Arguments[0],
                  Data = Stores ? Access.Arguments[1] : Access.Results[0];
    const uint64_t Base =
        Address.Bytes == sizeof(uint32_t) ? std::bit_cast<uint64_t>(Block.ClusterShared) : 0;
    if (moveWords({windowOf(Block, Access.At->Place), read(Running, Address),
                   static_cast<uint64_t>(Access.Source->Mode.Offset), Base,
                   const_cast<char *>(read(Running, Data)), Stores},
                  Address.Bytes, Data.Bytes))
      return;
  }
  accessByLane(Running);
}

WarpRunner::Words WarpRunner::addressesOf(const Path &Running) const {
  const ptx::AccessMode &Mode = Running.At->Source->Mode;
  const bool IsShared = Mode.Where == ptx::Space::Shared;
  Words Addresses = readWords(Running, Running.At->Arguments[0]);
  const uint64_t Offset = Mode.Offset, Kept = IsShared ? UINT32_MAX : UINT64_MAX;
  const uint64_t Base = IsShared ? std::bit_cast<uint64_t>(Block.ClusterShared) : 0;
  for (uint64_t &Address : Addresses)
    Address = Base + ((Address + Offset) & Kept);
  return Addresses;
}

void WarpRunner::accessByLane(const Path &Running) {
  const Instruction &Access = *Running.At;
  if (Access.Compute)
    return fetch(Running);
  const ptx::AccessMode &Mode = Access.Source->Mode;
  bool IsShared = Mode.Where == ptx::Space::Shared;
  const Words Addresses = addressesOf(Running);

  // As in compiled code, a strong read's event follows it, with the value; any other comes first.
  bool Observes = Mode.Ordering != Order::Weak && Access.What != Action::Store;
  if (Code.RaisesEvents && !Observes)
    raise(Access.At->Arrival, Running.Lanes, Addresses,
          Access.What == Action::Store ? readWords(Running, Access.Arguments[1]) : Words{});
  if (Code.RaisesEvents && Access.What == Action::Atomic && !IsShared)
    raise(Access.At->Departure, Running.Lanes, Addresses);
  char *Real[WarpSize];
  resolve(Running, Addresses, Real);
  if (Writes && Access.What != Action::Load && !IsShared)
    noteWrites(Running, Addresses, Real);
  Work += WorkOfLaneAccess * (WarpSize / 2 + std::popcount(Running.Lanes));

  Operand First = Access.What == Action::Store ? Access.Arguments[1] : Access.Results[0];
  withTypeOfSize(First.Bytes, [&]<class T>(T) {
    auto Argument = [&](size_t I) {
      return reinterpret_cast<const T *>(read(Running, Access.Arguments[I]));
    };
    if (Access.What == Action::Store) {
      for (size_t I = 1; I < Access.Arguments.size(); ++I)
        exec::forEachLane(Running.Lanes, [&, Data = Argument(I)](unsigned Lane) {
          storeWhole(Real[Lane] + (I - 1) * sizeof(T), Data[Lane]);
        });
      return;
    }
    auto How = static_cast<Update>(Access.Index);
    for (size_t I = 0; I < Access.Results.size(); ++I) {
      T Found[WarpSize];
      if (Access.What == Action::Load)
        exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
          Found[Lane] = loadWhole<T>(Real[Lane] + I * sizeof(T));
        });
      else
        exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
          Found[Lane] = How == Update::CompareExchange
                            ? compareAndSwap(reinterpret_cast<T *>(Real[Lane]), Argument(1)[Lane],
                                             Argument(2)[Lane])
                            : update(How, Real[Lane], Argument(1)[Lane], !IsShared);
        });
      write(Running, Access.Results[I], Found);
    }
  });

  if (Code.RaisesEvents && Observes)
    raise(Access.At->Arrival, Running.Lanes, Addresses, readWords(Running, First));
}

void WarpRunner::fence(const Path &Running) {
  const ptx::AccessMode &Mode = Running.At->Source->Mode;
  if (Code.RaisesEvents && Mode.Ordering != Order::Acquire)
    raise(Running.At->At->Arrival, Running.Lanes);
  if (Mode.HasBlockScope)
    return;
  if (Writes)
    Writes->notePublishing();
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

} // namespace waste::interpreter

const void *waste::ptx::meaning::deviceMemory(uint64_t Address, uint32_t Size) {
  constexpr uint32_t TexelWord = 4;
  const interpreter::Instruction &Fetch = *interpreter::RunningFetch;
  uint32_t Index = Fetch.Index + (Size > TexelWord);
  const abi::Window &Window = exec::BlockRunner::running()->window(Index);
  if (Address - Window.Begin < Window.Limit)
    return Window.Memory + (Address - Window.Begin);
  abi::Site Site = Fetch.At->Place;
  Site.Kind = abi::AccessKind::Read;
  Site.Size = Size;
  Site.Span = std::max(Size, TexelWord);
  Site.Window = Index;
  return __wasteResolve(&Site, nullptr, Address);
}
