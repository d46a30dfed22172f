// Which bits of memory are undefined while a cluster runs, and the reports of their use.
//
// Kernels keep the shadows of their own values (base/abi/ValueABI.h), and come here for those of
// memory. Global memory has a bit for each byte (memory/WrittenBytes.h). Shared and local memory
// have each bit's state and each byte's origin, since garbage is often passed through them and
// then thrown away. Compiled code reads and writes the bits of shared memory itself.
#pragma once

#include "devrt/base/abi/ValueABI.h"
#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/AsyncCall.h"

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

namespace waste::exec {

/// --check=sync wants to know only where the results of shuffles go.
inline bool followsValues() { return runOptions().Checks & (CheckInit | CheckSync); }

// For what the runtime does to memory on behalf of the running thread. These take the addresses
// that a kernel would use, and do nothing unless values are followed.
void noteDefined(BlockRunner &Self, uint64_t Address, uint64_t Size);
void noteCopied(BlockRunner &Self, const abi::Site &Site, uint64_t To, uint64_t From,
                uint64_t Size);
/// A quick test for a large copy, which can then be noted as defined.
bool isDefined(BlockRunner &Self, uint64_t Address, uint64_t Size);
/// Reports it if any of the bytes is undefined.
void notePrinted(BlockRunner &Self, const abi::Site &Site, uint64_t Address, uint64_t Size);

class Definedness {
public:
  struct Shadow {
    uint64_t Bits = 0;
    abi::Origin From = 0;
  };

  /// Threads of one warp. Without a warp, it is the running thread as lane 0.
  struct Threads {
    BlockRunner &Block;
    const abi::Warp *Warp;
    uint32_t Lanes;

    abi::Dim3 indexOf(unsigned Lane) const;
  };

  void prepare(const ClusterRunner &Cluster);
  /// Sets abi::Block::SharedShadow, and makes the block's shared memory undefined.
  void startBlock(BlockRunner &Block);
  /// For the shared or tensor memory of any of the cluster's blocks.
  char *shadowOf(const char *Shared);
  /// Makes some of that undefined.
  void renew(uint64_t Address, uint64_t Size);

  /// As __wasteFollowLanes.
  void follow(const Threads &Who, const abi::ValueSite &Site, const uint64_t *Addresses,
              uint64_t *Bits, abi::Origin *Origins);
  /// For the first of the threads. The role is Branch, Address or Write.
  void report(const Threads &Who, const abi::ValueSite &Site, abi::ValueRole How, abi::Origin From);

  /// Gives all of a range the same state. Global memory never becomes undefined.
  void fill(const BlockRunner &Self, uint64_t Address, uint64_t Size, abi::Origin From);
  bool isDefined(const BlockRunner &Self, uint64_t Address, uint64_t Size);
  void copy(BlockRunner &Self, const abi::Site &Site, uint64_t To, uint64_t From, uint64_t Size);
  void print(BlockRunner &Self, const abi::Site &Site, uint64_t Address, uint64_t Size);

private:
  /// The shadow of one byte of shared or local memory.
  struct Cell {
    uint8_t *Bits;
    abi::Origin *From; ///< 0 unless an undefined value has been stored.
  };

  static constexpr uint64_t LocalPageSize = 1024;
  struct LocalPage {
    std::array<uint8_t, LocalPageSize> Bits{};
    std::array<abi::Origin, LocalPageSize> Origins{};
  };

  /// The last read by one lane, at one site, of memory that nothing had written.
  struct BadRead {
    uint64_t Address = 0;
    abi::Dim3 Thread{};
    const char *Variable = nullptr;
  };

  void findLines(const Threads &Who, const abi::ValueSite &Site, const uint64_t *Descriptors,
                 uint64_t *Bits) const;
  Cell cellOf(const KernelRegion &Region, uint64_t Address);
  uint64_t sharedWordAt(uint64_t Address) const;
  Shadow load(const KernelRegion &Region, uint64_t Address, uint32_t Size);
  void store(const KernelRegion &Region, uint64_t Address, uint32_t Size, Shadow Stored);

  bool isWrittenRow(const abi::ValueSite &Site, const Threads &Who, const KernelRegion &Region,
                    const uint64_t *Addresses, const abi::Origin *Origins);
  bool readsDefinedRow(const abi::ValueSite &Site, const Threads &Who, const KernelRegion &Region,
                       const uint64_t *Addresses) const;
  Shadow read(const Threads &One, const abi::ValueSite &Site, const KernelRegion &Region,
              uint64_t Address);
  void write(const Threads &One, const abi::ValueSite &Site, const KernelRegion &Region,
             uint64_t Address, Shadow Stored);
  Shadow update(const Threads &One, const abi::ValueSite &Site, const KernelRegion &Region,
                uint64_t Address, Shadow Operand);

  // UndefinedReports.cpp
  const BadRead *findRead(const Threads &One, abi::Origin From) const;
  bool comesFromGlobalMemory(const Threads &One, abi::Origin From) const;
  void reportUse(const Threads &One, const abi::Site &Place, abi::ValueRole How, abi::Origin From);

  const abi::ValueSite *Sites = nullptr; ///< The running code's, once it has met an undefined bit.
  RegionCache Regions;
  const ClusterRunner *Owner = nullptr;
  std::vector<uint8_t> SharedBits;
  std::vector<abi::Origin> SharedOrigins;
  std::vector<bool> HasOrigins; ///< For each block of the cluster.
  std::unordered_map<uint64_t, LocalPage> LocalPages;
  std::pair<uint64_t, LocalPage *> LastLocal{};
  std::unordered_map<abi::Origin, std::array<BadRead, abi::WarpSize>> BadReads;
};

} // namespace waste::exec
