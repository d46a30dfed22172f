#include "devrt/engine/exec/WarpGroup.h"

#include "devrt/engine/exec/KernelMemory.h"
#include "devrt/engine/exec/KernelReports.h"

#include <algorithm>
#include <cstring>

namespace waste::exec {
namespace {

/// These bound the memory of a program that never waits.
constexpr size_t MaxUntaken = 32, MaxSamples = 4096;

uint64_t bitsAt(const BlockRunner &Self, uint32_t Offset) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, Self.block().Shared + Offset, sizeof Bits);
  return Bits;
}

} // namespace

void WarpGroup::startBlock() {
  Untaken.clear();
  for (Warp &Each : Warps) {
    Each.Ahead = Each.Committed = 0;
    Each.Samples.clear();
  }
}

WarpGroup::CommonB &WarpGroup::takeB(unsigned Rank, const abi::Site &Site, const SharedMatrix &B) {
  if (std::ranges::none_of(Warps, [](const Warp &Each) { return Each.Ahead == 0; })) {
    if (Untaken.front())
      Spare.push_back(std::move(Untaken.front()));
    Untaken.pop_front();
    for (Warp &Each : Warps)
      --Each.Ahead;
  }
  const size_t Index = Warps[Rank].Ahead++;
  if (Index < Untaken.size() && Untaken[Index] && Untaken[Index]->Source == B)
    return *Untaken[Index];

  if (Spare.empty())
    Spare.push_back(std::make_unique<CommonB>());
  CommonB &Fresh = *Spare.back();
  Fresh.Source = B;
  Fresh.Tiles.resize(size_t{B.Bands} * B.Depth);
  Fresh.Prepared.Form = matrix::PreparedB::Nothing;
  Fresh.IsInBounds = readShared(Owner, Site, B, Fresh.Tiles.data());
  if (Index == Untaken.size()) {
    Untaken.push_back(Index < MaxUntaken ? std::move(Spare.back()) : nullptr);
    if (Index < MaxUntaken)
      Spare.pop_back();
  }
  return Fresh;
}

/// A stage is refilled whole, so a few bytes from each warp show that.
void WarpGroup::sample(unsigned Rank, const abi::Site &Site, const SharedMatrix &Matrix,
                       unsigned Band) {
  Warp &Own = Warps[Rank];
  const uint32_t Offset = offsetOfBand(Matrix, Band);
  if (Own.Samples.size() < MaxSamples)
    Own.Samples.push_back({&Site, Own.Committed, Offset, bitsAt(Owner, Offset)});
}

void WarpGroup::wait(unsigned Rank, uint32_t Allowed, const abi::Site &Place) {
  Warp &Own = Warps[Rank];
  auto Next = Own.Samples.begin();
  for (; Next != Own.Samples.end() && Own.Committed - Next->Group > Allowed; ++Next) {
    const abi::Site &Product = *Next->Product;
    if (Next->Bits == bitsAt(Owner, Next->Offset) ||
        report::countIfRepeat(report::Kind::Race, Product.File, Product.Line))
      continue;
    const auto Address = std::bit_cast<uint64_t>(Owner.block().Shared + Next->Offset);
    reportFromKernel(
        Owner, Product,
        {report::Kind::Race,
         describeShared(Owner, Address, 0) + " is overwritten while 'wgmma' may still read it",
         "issued",
         {{{Place.File, Place.Line, Place.Column}, "the product is in flight until this wait"},
          {{}, "--check=race names the write"}},
         false});
  }
  Own.Samples.erase(Own.Samples.begin(), Next);
}

} // namespace waste::exec
