#include "devrt/memory/Padding.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/report/Wording.h"
#include "devrt/memory/Backing.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <algorithm>

namespace waste::memory {
namespace {

struct Sides {
  std::string_view Before, After;
};

Sides sidesOf(const Allocation &Block) {
  const uint64_t Size = paddingOf(Block);
  return {{Block.Range.Memory - Size, Size}, {Block.Range.Memory + Block.Range.Size, Size}};
}

char paddingByte() { return static_cast<char>(runOptions().PaddingByte); }

} // namespace

uint64_t paddingOf(const Allocation &Block) {
  return Block.isBorrowed() || Block.From == Origin::Heap ? 0 : runOptions().PaddingSize;
}

bool startsOnPage(const Allocation &Block) {
  return !Block.isDeviceOnly() && Block.Range.Size > Backing::LargestSmall;
}

uint64_t alignmentOf(const Allocation &Block) {
  // A program sees only the device address, so a small block needs no more than the CPU does.
  const bool IsPacked =
      Block.isDeviceOnly() && Block.Range.Size < cpu::PageSize && !runOptions().IsDebugged;
  return IsPacked ? Backing::Line : Backing::Alignment;
}

uint64_t leadOf(const Allocation &Block) {
  return roundUp(paddingOf(Block), startsOnPage(Block) ? cpu::PageSize : alignmentOf(Block));
}

void paintPadding(const Allocation &Block) {
  const uint64_t Size = paddingOf(Block);
  std::fill_n(Block.Range.Memory - Size, Size, paddingByte());
  std::fill_n(Block.Range.Memory + Block.Range.Size, Size, paddingByte());
}

std::optional<Damage> repairPadding(const Allocation &Block) {
  const auto [Before, After] = sidesOf(Block);
  const char Byte = paddingByte();
  const uint64_t Changed =
      2 * After.size() - std::ranges::count(Before, Byte) - std::ranges::count(After, Byte);
  if (Changed == 0)
    return std::nullopt;
  const size_t Past = After.find_first_not_of(Byte);
  const uint64_t Offset =
      Past != After.npos ? Block.Range.Size + Past : Before.find_last_not_of(Byte) - Before.size();
  paintPadding(Block);
  return Damage{Block, Block.Range.Begin + Offset, Changed};
}

void reportDamage(const Damage &Found) {
  const report::Location Noticed = report::CallSite::here().locate();
  report::Finding Result{report::Kind::DamagedPadding,
                         Noticed.File.empty() ? Found.Block.AllocatedAt.locate() : Noticed,
                         report::counted(Found.Bytes, "byte") + " of padding overwritten, " +
                             describePlace(Found.Address, Found.Block),
                         Noticed.File.empty() ? "" : "noticed here",
                         {},
                         /*GpuReports=*/false};
  if (auto Made = report::noteAt(Found.Block.AllocatedAt, "the memory is allocated here"))
    Result.Notes.push_back(std::move(*Made));
  if ((runOptions().Checks & CheckMemory) == 0)
    Result.Notes.push_back({{}, "if a kernel wrote it, --check=memory finds the line"});
  report::submit(Result);
}

void ExposedPadding::add(const Region &Range) {
  Places.emplace(Range.Begin, Ranges.size());
  Ranges.push_back(Range);
}

void ExposedPadding::remove(uint64_t Begin) {
  const auto Old = Places.find(Begin);
  if (Old == Places.end())
    return;
  Places.at(Ranges.back().Begin) = Old->second;
  Ranges[Old->second] = Ranges.back();
  Ranges.pop_back();
  Places.erase(Old);
}

std::vector<uint64_t> ExposedPadding::findDamaged(size_t Most) {
  const size_t Size = runOptions().PaddingSize;
  static const std::string &Whole = *new std::string(Size, paddingByte());
  std::vector<uint64_t> Damaged;
  for (size_t Left = std::min(Most, Ranges.size()); Left != 0; --Left) {
    if (Next >= Ranges.size())
      Next = 0;
    const Region &Each = Ranges[Next++];
    if (std::string_view(Each.Memory - Size, Size) != Whole ||
        std::string_view(Each.Memory + Each.Size, Size) != Whole)
      Damaged.push_back(Each.Begin);
  }
  std::ranges::sort(Damaged);
  return Damaged;
}

char *findPadding(uint64_t Address, uint64_t Size) {
  const std::optional<Allocation> Near = findNearest(Address);
  if (!Near || Near->IsFreed || Near->isBorrowed())
    return nullptr;
  const uint64_t Padding = paddingOf(*Near);
  const Region Padded{Near->Range.Begin - Padding, Near->Range.Size + 2 * Padding,
                      Near->Range.Memory - Padding, false};
  return contains(Padded, Address, Size) ? Padded.Memory + (Address - Padded.Begin) : nullptr;
}

} // namespace waste::memory
