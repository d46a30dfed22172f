// Memory pools, and allocation in the order of a stream.
//
// An allocation is made when it is asked for, at a fresh address, and is released when its stream
// reaches the free. So a use after that is reported like any use after free. A pool holds no memory
// of its own; it only keeps the books as a GPU would. Everything here is safe from many threads.
#pragma once

#include "devrt/core/stream/Stream.h"

#include <array>
#include <mutex>
#include <optional>

namespace waste::stream {

/// A GPU's pools grow and shrink by this much.
constexpr uint64_t ReservationStep = uint64_t{32} << 20;

class Pool : public std::enable_shared_from_this<Pool> {
public:
  enum class Kind : uint8_t { Default, Created, Imported };

  static bool isValid(const cudaMemPoolProps &Properties);
  Pool(const cudaMemPoolProps &Properties, Kind How) : Properties(Properties), How(How) {}

  bool isShareable() const { return Properties.handleTypes != cudaMemHandleTypeNone; }

  cudaError_t allocate(size_t Size, const StreamRef &Target, void *&Result);
  void trimTo(uint64_t BytesToKeep);

  cudaError_t getAttribute(cudaMemPoolAttr Which, void *Value) const;
  cudaError_t setAttribute(cudaMemPoolAttr Which, const void *Value);
  cudaMemAccessFlags accessOf(int Device) const;
  cudaError_t setAccess(const cudaMemAccessDesc &Access);

  const cudaMemPoolProps Properties;
  const Kind How;
  cudaMemPool_t Handle = nullptr;

private:
  friend class Release;

  bool isAtHome(int Device) const;
  bool reserve(size_t Size);
  void unreserve(size_t Size);
  void trimToThreshold();

  mutable std::mutex Lock;
  std::array<int, 3> ReusePolicies{1, 1, 1};
  uint64_t Threshold = 0, Used = 0, MostUsed = 0, Reserved = 0, MostReserved = 0;
  std::map<int, cudaMemAccessFlags> PeerAccess;
};

/// Null unless Pointer is the start of a pool's allocation that nothing has freed.
std::shared_ptr<Pool> poolOf(const void *Pointer);

/// Frees memory from a pool or from cudaMalloc, once Target has come this far.
cudaError_t freeInOrder(void *Pointer, const StreamRef &Target);
/// Frees it once the work that is queued has ended, and does not wait. False if Pointer is not from
/// a pool.
bool freeToPool(const void *Pointer);

} // namespace waste::stream
