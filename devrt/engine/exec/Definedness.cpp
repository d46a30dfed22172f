#include "devrt/engine/exec/Definedness.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelMemory.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/PerThread.h"
#include "devrt/engine/exec/SharedMatrices.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/memory/WrittenBytes.h"
#include "devrt/ptx/Names.h"
#include "devrt/ptx/UndefinedBits.h"

#include <algorithm>
#include <cstring>

namespace waste::exec {
namespace {

using abi::OnlyMoved, abi::Origin, abi::ValueRole, memory::WrittenBytes;

constexpr uint8_t Undefined = UINT8_MAX;

uint64_t allBitsOf(uint32_t Size) { return UINT64_MAX >> (64 - 8 * Size); }

bool isPrivate(const KernelRegion &Region) {
  return Region.Space == AddressSpace::Shared || Region.Space == AddressSpace::Local;
}

/// Lets compiled code pass over its next accesses near this one.
void openWindow(const BlockRunner &Self, const abi::ValueSite &Site, const KernelRegion &Region,
                uint64_t Address) {
  if (Site.Window == abi::NoWindow)
    return;
  const auto [Offset, Count] = Region.Written
                                   ? WrittenBytes(Region).rangeAround(Address - Region.Begin)
                                   : WrittenBytes::Range{0, Region.Size};
  Self.window(Site.Window) = {Region.Begin + Offset, Count, nullptr};
}

} // namespace

abi::Dim3 Definedness::Threads::indexOf(unsigned Lane) const {
  return Warp ? abi::Dim3{Warp->X[Lane], Warp->Y[Lane], Warp->Z[Lane]} : Block.block().ThreadIdx;
}

void Definedness::prepare(const ClusterRunner &Cluster) {
  Owner = &Cluster;
  SharedBits.resize(std::max(SharedBits.size(), size_t{Cluster.size()} * Cluster.sharedSize()));
  if (std::ranges::count(HasOrigins, true))
    SharedOrigins.clear();
  HasOrigins.assign(Cluster.size(), false);
  Sites = nullptr;
  Regions = {};
  LocalPages.clear();
  LastLocal = {};
  BadReads.clear();
  // A block of a pair may find its tensor memory written before it has allocated that.
  for (unsigned Rank = 0; Cluster.tensorOffset() < Cluster.sharedSize() && Rank < Cluster.size();
       ++Rank)
    renew(std::bit_cast<uint64_t>(Cluster.shared(Rank)) + Cluster.tensorOffset(),
          ClusterRunner::TensorMemorySize);
}

char *Definedness::shadowOf(const char *Shared) {
  return reinterpret_cast<char *>(
      &SharedBits[Owner->byteNumberOf(std::bit_cast<uint64_t>(Shared))]);
}

void Definedness::renew(uint64_t Address, uint64_t Size) {
  const uint64_t First = Owner->byteNumberOf(Address);
  std::memset(&SharedBits[First], runOptions().Checks & CheckInit ? Undefined : 0, Size);
  if (HasOrigins[Owner->rankOf(Address)])
    std::fill_n(&SharedOrigins[First], Size, 0);
}

void Definedness::startBlock(BlockRunner &Block) {
  char *const Shadow = Block.block().SharedShadow = shadowOf(Block.block().Shared);
  const auto Start = std::bit_cast<uint64_t>(Block.block().Shared);
  const abi::Code &Code = *Block.grid().Code;
  for (const abi::SharedVariable &Each : std::span(Code.Shared, Code.SharedCount)) {
    renew(Start + Each.Offset, Each.Size);
    if (Each.Name && Each.Name == ptx::TileWorkspaceName)
      std::memset(Shadow + Each.Offset, 0, Each.Size);
  }
  renew(Start + Code.DynamicSharedOffset, Block.block().Facts[abi::DynamicSharedSize]);
  HasOrigins[Block.rank()] = false;
}

Definedness::Cell Definedness::cellOf(const KernelRegion &Region, uint64_t Address) {
  if (Region.Space == AddressSpace::Shared) {
    const uint64_t Offset = Owner->byteNumberOf(Address);
    return {&SharedBits[Offset],
            HasOrigins[Owner->rankOf(Address)] ? &SharedOrigins[Offset] : nullptr};
  }
  if (const uint64_t Page = Address / LocalPageSize; Page != LastLocal.first)
    LastLocal = {Page, &LocalPages[Page]};
  const uint64_t Offset = Address % LocalPageSize;
  return {&LastLocal.second->Bits[Offset], &LastLocal.second->Origins[Offset]};
}

/// The gap after each variable makes it safe to look at a whole word.
uint64_t Definedness::sharedWordAt(uint64_t Address) const {
  uint64_t Word = 0;
  std::memcpy(&Word, &SharedBits[Owner->byteNumberOf(Address)], sizeof Word);
  return Word;
}

/// The origin is 0 where nothing has been stored.
Definedness::Shadow Definedness::load(const KernelRegion &Region, uint64_t Address, uint32_t Size) {
  Shadow Found;
  if (Region.Space == AddressSpace::Shared && !(sharedWordAt(Address) & allBitsOf(Size)))
    return Found;
  if (isPrivate(Region)) {
    for (uint32_t Byte = 0; Byte < Size; ++Byte)
      if (const Cell Each = cellOf(Region, Address + Byte); *Each.Bits) {
        Found.Bits |= uint64_t{*Each.Bits} << 8 * Byte;
        Found.From = std::max(Found.From, Each.From ? *Each.From : Origin{});
      }
  } else if (Region.Written) {
    const uint64_t Written = WrittenBytes(Region).find(Address - Region.Begin, Size);
    for (uint32_t Byte = 0; Byte < Size; ++Byte)
      Found.Bits |= Written >> Byte & 1 ? 0 : uint64_t{Undefined} << 8 * Byte;
  }
  return Found;
}

/// A byte of global memory is written once any of its bits is.
void Definedness::store(const KernelRegion &Region, uint64_t Address, uint32_t Size,
                        Shadow Stored) {
  if (Region.Space == AddressSpace::Shared) {
    if (!Stored.Bits) {
      std::memset(&SharedBits[Owner->byteNumberOf(Address)], 0, Size);
      return;
    }
    SharedOrigins.resize(SharedBits.size());
    HasOrigins[Owner->rankOf(Address)] = true;
  }
  for (uint32_t Byte = 0; Byte < Size; ++Byte) {
    const auto Bits = static_cast<uint8_t>(Stored.Bits >> 8 * Byte);
    if (isPrivate(Region)) {
      const Cell Each = cellOf(Region, Address + Byte);
      *Each.Bits = Bits;
      if (Each.From)
        *Each.From = Stored.From;
    } else if (Region.Written && Bits != Undefined) {
      WrittenBytes(Region).add(Address + Byte - Region.Begin, 1);
    }
  }
}

Definedness::Shadow Definedness::read(const Threads &One, const abi::ValueSite &Site,
                                      const KernelRegion &Region, uint64_t Address) {
  Shadow Found = load(Region, Address, Site.Size);
  if (!Found.Bits)
    return {};
  // A read says more than the name of a variable does.
  const abi::ValueSite &Stored = Sites[Found.From & ~OnlyMoved];
  if (Stored.Role == ValueRole::Defined ||
      (Stored.Role == ValueRole::Variable && (Found.From & OnlyMoved))) {
    const unsigned Lane = std::countr_zero(One.Lanes);
    const abi::Dim3 Thread = One.indexOf(Lane);
    Found.From = abi::originOfSite(Site.Index);
    BadReads[Found.From][Thread.X % abi::WarpSize] = {Address, Thread, Stored.Name};
    Found.From |= OnlyMoved;
  }
  return Found;
}

/// What a kernel leaves in global memory is a result, unless it may be padding or is itself a copy
/// of global memory.
void Definedness::write(const Threads &One, const abi::ValueSite &Site, const KernelRegion &Region,
                        uint64_t Address, Shadow Stored) {
  if (Stored.From && !isPrivate(Region) &&
      (!(Stored.From & OnlyMoved) ||
       (Site.Role == ValueRole::Write && Stored.Bits == allBitsOf(Site.Size) &&
        !comesFromGlobalMemory(One, Stored.From)))) {
    report(One, Site, ValueRole::Write, Stored.From);
    Stored = {};
  }
  store(Region, Address, Site.Size, Stored);
}

/// An update of a word that is partly written is taken to be meant for that part.
Definedness::Shadow Definedness::update(const Threads &One, const abi::ValueSite &Site,
                                        const KernelRegion &Region, uint64_t Address,
                                        Shadow Operand) {
  const uint64_t All = allBitsOf(Site.Size);
  Shadow Old = read(One, Site, Region, Address);
  if (Old.Bits != All)
    Old = {};
  if (Operand.Bits != All && (Operand.From & OnlyMoved))
    Operand = {};
  const auto From = static_cast<Origin>((Old.From ? Old.From : Operand.From) & ~OnlyMoved);
  if (From)
    write(One, Site, Region, Address, {All, From});
  return isPrivate(Region) ? Old : Shadow{};
}

/// Does what most accesses to global memory need. Returns false if some lane needs more.
bool Definedness::isWrittenRow(const abi::ValueSite &Site, const Threads &Who,
                               const KernelRegion &Region, const uint64_t *Addresses,
                               const Origin *Origins) {
  const bool Writes = Site.Role == ValueRole::Write || Site.Role == ValueRole::Copy;
  const uint64_t Bytes = (uint64_t{1} << Site.Size) - 1;
  uint64_t Word = 0, Wanted = 0;
  bool WasWritten = true;
  auto Settle = [&] {
    if (!Region.Written || !Wanted)
      return;
    WrittenBytes Known(Region);
    if (Wanted & ~Known.find(Word * WrittenBytes::WordBytes, WrittenBytes::WordBytes)) {
      WasWritten = false;
      if (Writes)
        Known.addInWord(Word, Wanted);
    }
  };
  for (uint32_t Left = Who.Lanes; Left; Left &= Left - 1) {
    const unsigned Lane = std::countr_zero(Left);
    const uint64_t Offset = Addresses[Lane] - Region.Begin;
    const uint64_t InWord = Offset % WrittenBytes::WordBytes;
    if (!Region.holds(Addresses[Lane], Site.Size) || InWord + Site.Size > WrittenBytes::WordBytes ||
        (Site.Role != ValueRole::Read && Origins[Lane]))
      return false;
    if (Offset / WrittenBytes::WordBytes != Word) {
      Settle();
      Word = Offset / WrittenBytes::WordBytes;
      Wanted = 0;
    }
    Wanted |= Bytes << InWord;
  }
  Settle();
  if (WasWritten)
    openWindow(Who.Block, Site, Region, Addresses[std::countr_zero(Who.Lanes)]);
  return WasWritten || Writes;
}

/// For shared memory that is reached by its address, as `ldmatrix` does.
bool Definedness::readsDefinedRow(const abi::ValueSite &Site, const Threads &Who,
                                  const KernelRegion &Region, const uint64_t *Addresses) const {
  if (Site.Role != ValueRole::Read || Region.Space != AddressSpace::Shared)
    return false;
  uint64_t Any = 0;
  for (uint32_t Left = Who.Lanes; Left; Left &= Left - 1) {
    const uint64_t Address = Addresses[std::countr_zero(Left)];
    if (!Region.holds(Address, Site.Size))
      return false;
    Any |= sharedWordAt(Address);
  }
  return !(Any & allBitsOf(Site.Size));
}

void Definedness::findLines(const Threads &Who, const abi::ValueSite &Site,
                            const uint64_t *Descriptors, uint64_t *Bits) const {
  using abi::MatrixForm, matrix::Tile;
  constexpr unsigned WarpsInGroup = 4;
  const unsigned First = std::countr_zero(Who.Lanes);
  const auto Form = std::bit_cast<MatrixForm>(Bits[First]);
  auto ThreadOf = [&](unsigned Lane) {
    return static_cast<unsigned>(numberOf(Who.indexOf(Lane), Who.Block.block().BlockDim));
  };
  const bool IsA = Site.Role == ValueRole::SharedRows;
  const SharedMatrix Matrix =
      IsA ? SharedMatrix{Descriptors[First], Form.has(MatrixForm::TransposesA),
                         ThreadOf(First) / abi::WarpSize % WarpsInGroup * Form.Bands, Form.Bands,
                         Form.depthOfA()}
          : SharedMatrix{Descriptors[First], Form.has(MatrixForm::TransposesB), 0, Form.Strips,
                         Form.Depth};
  struct Room {
    Tile Tiles[abi::MaxStrips * abi::MaxDepth];
  };
  Tile *Tiles = perThread<Room>().Tiles;
  forEachLane(Who.Lanes, [&](unsigned Lane) { Bits[Lane] = 0; });
  if (!readShadow(Who.Block, Matrix, Tiles))
    return;
  for (unsigned Index = 0; Index < Matrix.Bands * Matrix.Depth; ++Index) {
    if (static constexpr Tile Zeros{}; std::memcmp(&Tiles[Index], &Zeros, sizeof Zeros) == 0)
      continue;
    uint32_t Holders = 0;
    for (unsigned Word = 0; Word < abi::WarpSize; ++Word)
      Holders |= uint32_t{Tiles[Index].Words[Word] != 0} << Word;
    forEachLane(Who.Lanes, [&](unsigned Lane) {
      Bits[Lane] |= ptx::undefined::linesOfLane(Holders, ThreadOf(Lane) % abi::WarpSize,
                                                Index / Matrix.Depth, IsA);
    });
  }
}

void Definedness::follow(const Threads &Who, const abi::ValueSite &Site, const uint64_t *Addresses,
                         uint64_t *Bits, Origin *Origins) {
  Sites = &Site - Site.Index;
  if (Site.Role == ValueRole::SharedRows || Site.Role == ValueRole::SharedColumns)
    return findLines(Who, Site, Addresses, Bits);
  if (Site.Role >= ValueRole::Read && Site.Role <= ValueRole::Update)
    if (const KernelRegion *Region =
            Regions.find(Who.Block, Addresses[std::countr_zero(Who.Lanes)]);
        Region && (isPrivate(*Region) ? readsDefinedRow(Site, Who, *Region, Addresses)
                                      : isWrittenRow(Site, Who, *Region, Addresses, Origins))) {
      std::fill_n(Bits, Who.Warp ? abi::WarpSize : 1, 0);
      std::fill_n(Origins, Who.Warp ? abi::WarpSize : 1, 0);
      return;
    }
  const KernelRegion *Region = nullptr;
  forEachLane(Who.Lanes, [&](unsigned Lane) {
    const Threads One{Who.Block, Who.Warp, 1U << Lane};
    const uint64_t Address = Addresses[Lane];
    const Shadow Given{Origins[Lane] ? Bits[Lane] : 0, Origins[Lane]};
    Shadow Result;
    if (Site.Role >= ValueRole::Branch) {
      if (Given.From)
        report(One, Site, Site.Role, Given.From);
    } else if (Site.Role == ValueRole::Fill) {
      fill(Who.Block, Address, Bits[Lane], Given.From);
    } else if ((Region && Region->holds(Address, Site.Size)) ||
               ((Region = Regions.find(Who.Block, Address)) && Region->holds(Address, Site.Size))) {
      if (Site.Role == ValueRole::Read)
        Result = read(One, Site, *Region, Address);
      else if (Site.Role == ValueRole::Update)
        Result = update(One, Site, *Region, Address, Given);
      else
        write(One, Site, *Region, Address, Given);
    }
    Bits[Lane] = Result.Bits;
    Origins[Lane] = Result.From;
  });
}

void Definedness::fill(const BlockRunner &Self, uint64_t Address, uint64_t Size, Origin From) {
  const KernelRegion *Region = Regions.find(Self, Address);
  if (!Region)
    return;
  Size = std::min(Size, Region->Begin + Region->Size - Address);
  if (!isPrivate(*Region)) {
    if (Region->Written && !From)
      WrittenBytes(*Region).add(Address - Region->Begin, Size);
    return;
  }
  for (uint64_t End = Address + Size, Piece = 0; Address < End; Address += Piece) {
    Piece = std::min(End - Address, LocalPageSize - Address % LocalPageSize);
    const Cell First = cellOf(*Region, Address);
    std::memset(First.Bits, From ? Undefined : 0, Piece);
    if (First.From)
      std::fill_n(First.From, Piece, From);
  }
}

bool Definedness::isDefined(const BlockRunner &Self, uint64_t Address, uint64_t Size) {
  const KernelRegion *Region = Regions.find(Self, Address);
  if (!Region || !Region->holds(Address, Size))
    return true;
  if (Region->Space == AddressSpace::Shared) {
    uint8_t Any = 0;
    for (const uint8_t Bits : std::span(&SharedBits[Owner->byteNumberOf(Address)], Size))
      Any |= Bits;
    return Any == 0;
  }
  for (uint64_t Done = 0, Piece = 0; Region->Written && Done < Size; Done += Piece) {
    Piece = std::min(Size - Done, WrittenBytes::WordBytes);
    if (WrittenBytes(*Region).find(Address + Done - Region->Begin, Piece) !=
        UINT64_MAX >> (WrittenBytes::WordBytes - Piece))
      return false;
  }
  return !isPrivate(*Region);
}

void Definedness::copy(BlockRunner &Self, const abi::Site &Site, uint64_t To, uint64_t From,
                       uint64_t Size) {
  if (isDefined(Self, From, Size))
    return fill(Self, To, Size, 0);
  const std::optional<KernelRegion> Source = findKernelRegion(Self, From),
                                    Target = findKernelRegion(Self, To);
  for (uint64_t Done = 0; Target && Target->holds(To, Size) && Done < Size; ++Done) {
    Shadow Moved = load(*Source, From + Done, 1);
    if (Moved.Bits && !isPrivate(*Source))
      Moved.From = static_cast<Origin>(ValueRole::Transfer) | OnlyMoved;
    if (Moved.From && !(Moved.From & OnlyMoved) && !isPrivate(*Target))
      reportUse({Self, nullptr, 1}, Site, ValueRole::Write, std::exchange(Moved, {}).From);
    store(*Target, To + Done, 1, Moved);
  }
}

void Definedness::print(BlockRunner &Self, const abi::Site &Site, uint64_t Address, uint64_t Size) {
  const std::optional<KernelRegion> Region = findKernelRegion(Self, Address);
  if (!Region || !Region->holds(Address, Size))
    return;
  if (const Shadow Found = load(*Region, Address, Size); Found.From)
    reportUse({Self, nullptr, 1}, Site, ValueRole::Write, Found.From);
}

void noteDefined(BlockRunner &Self, uint64_t Address, uint64_t Size) {
  if (followsValues())
    Self.cluster().Values.fill(Self, Address, Size, 0);
}

void noteCopied(BlockRunner &Self, const abi::Site &Site, uint64_t To, uint64_t From,
                uint64_t Size) {
  if (followsValues())
    Self.cluster().Values.copy(Self, Site, To, From, Size);
}

bool isDefined(BlockRunner &Self, uint64_t Address, uint64_t Size) {
  return Self.cluster().Values.isDefined(Self, Address, Size);
}

void notePrinted(BlockRunner &Self, const abi::Site &Site, uint64_t Address, uint64_t Size) {
  if (followsValues())
    Self.cluster().Values.print(Self, Site, Address, Size);
}

extern "C" void __wasteFollowLanes(const abi::ValueSite *Site, const abi::Warp *Warp,
                                   uint32_t Lanes, const uint64_t *Addresses, uint64_t *Bits,
                                   Origin *Origins) {
  BlockRunner &Self = *BlockRunner::running();
  Self.cluster().Values.follow({Self, Warp, Lanes}, *Site, Addresses, Bits, Origins);
}

extern "C" __uint128_t __wasteFollowThread(const abi::ValueSite *Site, uint64_t Address,
                                           uint64_t Bits, uint32_t From) {
  BlockRunner &Self = *BlockRunner::running();
  auto Narrow = static_cast<Origin>(From);
  Self.cluster().Values.follow({Self, nullptr, 1}, *Site, &Address, &Bits, &Narrow);
  return __uint128_t{Narrow} << 64 | Bits;
}

} // namespace waste::exec
