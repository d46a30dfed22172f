// The allocations of memory nodes.
//
// A block keeps its address and its memory from the making of its node until nothing can use it any
// more. Whether it is allocated is decided in the order in which the host queues launches and
// frees. Every function is safe from many threads.
#pragma once

#include "devrt/core/stream/Stream.h"

#include <optional>
#include <set>

namespace waste::graph {

/// Real memory, whose own address the program never sees.
class Slab {
public:
  /// Null if there is no room.
  static std::shared_ptr<Slab> create(size_t Size, int Device);

  Slab(uint64_t Address, int Device) : Address(Address), Device(Device) {}
  Slab(const Slab &) = delete;
  Slab &operator=(const Slab &) = delete;
  ~Slab();

  const uint64_t Address;
  const int Device;
};

struct Piece {
  std::shared_ptr<Slab> Within;
  size_t Offset, Size;
};

/// It has an address and bounds of its own, whatever shares its real memory.
class Block {
public:
  /// Null if there is no room.
  static std::shared_ptr<Block> create(Piece Place, size_t Size);
  static std::shared_ptr<Block> find(const void *Pointer);

  Block(void *Pointer, size_t Size, Piece Place)
      : Pointer(Pointer), Size(Size), Device(Place.Within->Device), Place(std::move(Place)) {}
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;
  ~Block();

  void *const Pointer;
  const size_t Size;
  const int Device;
  const Piece Place;

  // Of its latest allocation node.
  cudaGraph_t Home = nullptr;
  cudaGraphNode_t FreedAtHomeBy = nullptr;
  bool IsFreedByAnotherGraph = false;
};
using BlockRef = std::shared_ptr<Block>;

struct MemoryChange {
  BlockRef Subject;
  bool Allocates;
};

/// Makes all the changes of one launch, or none if one allocates what is allocated or frees what is
/// not.
bool applyChanges(std::span<const MemoryChange> Changes, bool FreesFirst);

/// For a free outside any graph. Target is null if the device is idle. Nothing if Pointer is not a
/// block's.
std::optional<cudaError_t> freeBlock(const void *Pointer, const stream::StreamRef &Target);

/// The addresses of the slabs in which no block is allocated.
std::set<uint64_t> idleSlabs();

/// As a GPU counts them: in large steps, and kept until they are trimmed.
struct MemoryUse {
  uint64_t Current = 0, MostUsed = 0, MostReserved = 0;
};
MemoryUse memoryUseOn(int Device);
void trim(int Device);
void resetHighMark(int Device, uint64_t MemoryUse::*Mark);

/// What cudaMallocAsync and cudaFreeAsync give to a stream that is being captured.
class MemoryRequest final : public stream::Barrier {
public:
  MemoryRequest(const cudaMemAllocNodeParamsV2 &Params, bool Allocates)
      : Params(Params), Allocates(Allocates) {}

  cudaMemAllocNodeParamsV2 Params; ///< The graph fills in the address of an allocation.
  const bool Allocates;
};

/// Keeps objects alive until a stream has come this far.
class Keeper final : public stream::Barrier {
public:
  explicit Keeper(std::vector<std::shared_ptr<const void>> Kept) : Kept(std::move(Kept)) {}

private:
  std::vector<std::shared_ptr<const void>> Kept;
};

} // namespace waste::graph
