#include "devrt/engine/exec/SmallCopies.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/Lanes.h"

#include <algorithm>
#include <cstring>

namespace waste::exec {
namespace {

using abi::WarpSize;

/// Bounds the memory of a program that never waits.
constexpr size_t MaxBatches = 512;

/// Sets Real for the lanes, and returns those whose Size bytes are not an aligned part of Region.
WASTE_VECTORIZED uint32_t translate(const memory::Region &Region, uint64_t Size, uint32_t Lanes,
                                    const uint64_t *__restrict Addresses, void *__restrict Real) {
  auto *Pointers = static_cast<uint64_t *>(Real);
  const uint64_t Begin = Region.Begin, Memory = reinterpret_cast<uint64_t>(Region.Memory);
  const uint64_t Limit = Region.Size < Size ? 0 : Region.Size - Size + 1;
  if (Lanes == UINT32_MAX) {
    uint64_t Farthest = 0, Bits = 0;
    for (uint32_t Lane = 0; Lane < WarpSize; ++Lane) {
      Pointers[Lane] = Memory + (Addresses[Lane] - Begin);
      Farthest = std::max(Farthest, Addresses[Lane] - Begin);
      Bits |= Addresses[Lane];
    }
    if (Farthest < Limit && (Bits & (Size - 1)) == 0)
      return 0;
  }
  uint32_t Refused = 0;
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane) {
    const uint64_t Offset = Addresses[Lane] - Begin;
    Pointers[Lane] = Lanes >> Lane & 1 ? Memory + Offset : Pointers[Lane];
    Refused |= (uint32_t{Offset >= Limit} | uint32_t{(Addresses[Lane] & (Size - 1)) != 0}) << Lane;
  }
  return Refused & Lanes;
}

struct Demand {
  uint32_t Whole, Nothing;
};

WASTE_VECTORIZED Demand demandOf(const uint64_t *Amounts, uint64_t Size) {
  Demand Result{};
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane) {
    Result.Whole |= uint32_t{Amounts[Lane] >= Size} << Lane;
    Result.Nothing |= uint32_t{Amounts[Lane] == 0} << Lane;
  }
  return Result;
}

WASTE_VECTORIZED uint32_t lanesBehind(const uint32_t *Group, const uint32_t *Committed,
                                      uint32_t Allowed) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    Lanes |= uint32_t{Committed[Lane] - Group[Lane] > Allowed} << Lane;
  return Lanes;
}

/// For a body so short that finding the next lane would take longer.
template <class Function> void forAllOrEachLane(uint32_t Lanes, Function Visit) {
  if (Lanes != UINT32_MAX)
    return forEachLane(Lanes, Visit);
#pragma unroll
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Visit(Lane);
}

template <size_t Size> void copyLanes(char *const *To, const char *const *From, uint32_t Lanes) {
  forAllOrEachLane(Lanes, [&](unsigned Lane) { std::memcpy(To[Lane], From[Lane], Size); });
}

template <size_t Size> void clearLanes(char *const *To, uint32_t Lanes) {
  forEachLane(Lanes, [&](unsigned Lane) { std::memset(To[Lane], 0, Size); });
}

} // namespace

void SmallCopies::Batch::land(uint32_t Due) {
  Due &= Lanes;
  Lanes &= ~Due;
  auto Move = [&]<size_t Size> {
    copyLanes<Size>(To, From, Due & ~Partial);
    clearLanes<Size>(To, Due & Partial);
  };
  const unsigned Size = Site->Form.Detail;
  Size == 16 ? Move.operator()<16>() : Size == 8 ? Move.operator()<8>() : Move.operator()<4>();
  forEachLane(Due & Partial, [&](unsigned Lane) {
    if (Bytes[Lane])
      std::memcpy(To[Lane], From[Lane], Bytes[Lane]);
  });
}

/// Lanes that come one by one, as those of scalar code do, still share their batches.
SmallCopies::Batch &SmallCopies::batchFor(const AsyncCall &Call) {
  Batch *Found = nullptr;
  for (size_t End = Used; End && !(Batches[End - 1]->Lanes & Call.Lanes); --End)
    if (Batches[End - 1]->Site == &Call.Site)
      Found = Batches[End - 1].get();
  if (Found)
    return *Found;
  if (Used == MaxBatches)
    landUpTo(UINT32_MAX, Batches[Used / 2]->Number);
  if (Used == Batches.size())
    Batches.push_back(std::make_unique<Batch>());
  Batch &Added = *Batches[Used++];
  Added.Lanes = 0;
  Added.Site = &Call.Site;
  Added.Number = ++LastNumber;
  return Added;
}

/// For a lane that is unlike the first, or at fault.
void SmallCopies::admitLane(const AsyncCall &Call, unsigned Lane, Batch &Into) {
  const uint32_t Size = Call.Site.Form.Detail;
  const uint32_t Bytes = std::min<uint64_t>(Call.operand(abi::Amount, Lane), Size);
  bool CanWait = true;
  auto Resolve = [&](const Reach &Wanted, AddressSpace Usual) -> char * {
    const KernelRegion *Found = Call.find(Wanted);
    CanWait &= Found && Found->Space == Usual;
    if (!Found)
      Call.refuse(Lane, Wanted);
    return Found ? Found->translate(Wanted.Address) : nullptr;
  };
  Into.Bytes[Lane] = Bytes;
  if (Bytes)
    Into.From[Lane] = Resolve(
        {Call.operand(abi::From, Lane), Bytes, Bytes == Size ? Size : 1, abi::AccessKind::Read},
        AddressSpace::Global);
  Into.To[Lane] = Resolve({Call.operand(abi::To, Lane), Size, Size, abi::AccessKind::Write},
                          AddressSpace::Shared);
  // Our headers copy between any spaces with this instruction, which a GPU's would do at once.
  if (CanWait)
    return;
  if (Into.To[Lane] && (!Bytes || Into.From[Lane]))
    return Into.land(1U << Lane);
  if (Into.To[Lane])
    std::memset(Into.To[Lane], runOptions().PaddingByte, Size);
  Into.Lanes &= ~(1U << Lane);
}

void SmallCopies::issue(const AsyncCall &Call, const LaneCounts &Committed) {
  const uint32_t Size = Call.Site.Form.Detail, Lanes = Call.Lanes;
  const uint64_t *To = Call.byLane(abi::To), *From = Call.byLane(abi::From);
  const uint64_t Amount = Call.Operands.Common[abi::Amount];
  const Demand Wanted = Call.Varying >> abi::Amount & 1
                            ? demandOf(Call.byLane(abi::Amount), Size)
                            : Demand{Amount >= Size ? Lanes : 0, Amount == 0 ? Lanes : 0};
  const uint32_t Whole = Wanted.Whole & Lanes;
  forEachLane(followsValues() ? Lanes : 0, [&](unsigned Lane) {
    const uint64_t Bytes = std::min<uint64_t>(Call.operand(abi::Amount, Lane), Size);
    if (Bytes != Size)
      noteDefined(Call.Block, To[Lane], Size);
    if (Bytes != 0)
      noteCopied(Call.Block, *Call.Site.Place, To[Lane], From[Lane], Bytes);
  });

  Batch &Into = batchFor(Call);
  if (!Into.Lanes)
    Into.Group = Committed;
  else
    forEachLane(Lanes, [&](unsigned Lane) { Into.Group[Lane] = Committed[Lane]; });
  Into.Lanes |= Lanes;
  Into.Partial = (Into.Partial | Lanes) & ~Whole;
  forEachLane(Lanes & Wanted.Nothing, [&](unsigned Lane) { Into.Bytes[Lane] = 0; });

  auto Admit = [&](uint32_t Some, const uint64_t *Addresses, AddressSpace Usual, void *Real) {
    const KernelRegion *Region =
        Some ? Call.Regions.find(Call.Block, Addresses[std::countr_zero(Some)]) : nullptr;
    return Region && Region->Space == Usual ? translate(*Region, Size, Some, Addresses, Real)
                                            : Some;
  };
  const uint32_t Unusual =
      Admit(Lanes, To, AddressSpace::Shared, static_cast<void *>(Into.To)) |
      Admit(Whole, From, AddressSpace::Global, static_cast<void *>(Into.From)) |
      (Lanes & ~Whole & ~Wanted.Nothing);
  // The source is on its way to the cache while the program works on an earlier stage.
  forAllOrEachLane(Whole & ~Unusual,
                   [&](unsigned Lane) { __builtin_prefetch(Into.From[Lane], 0, 2); });
  if (!Unusual)
    return;
  forEachLane(Unusual, [&](unsigned Lane) { admitLane(Call, Lane, Into); });
  dropEmpty();
}

void SmallCopies::landGroups(uint32_t Lanes, const LaneCounts &Committed, uint32_t Allowed) {
  for (const std::unique_ptr<Batch> &Each : std::span(Batches).first(Used))
    if (Each->Lanes & Lanes)
      if (uint32_t Due = Lanes & lanesBehind(Each->Group.data(), Committed.data(), Allowed))
        Each->land(Due);
  dropEmpty();
}

uint64_t SmallCopies::markOf(uint32_t Lanes) const {
  for (size_t Index = Used; Index--;)
    if (Batches[Index]->Lanes & Lanes)
      return Batches[Index]->Number;
  return 0;
}

void SmallCopies::landUpTo(uint32_t Lanes, uint64_t Mark) {
  for (size_t Index = 0; Index < Used && Batches[Index]->Number <= Mark; ++Index)
    Batches[Index]->land(Lanes);
  dropEmpty();
}

void SmallCopies::dropEmpty() {
  size_t Kept = 0;
  for (size_t Index = 0; Index < Used; ++Index)
    if (Batches[Index]->Lanes)
      std::swap(Batches[Kept++], Batches[Index]);
  Used = Kept;
}

} // namespace waste::exec
