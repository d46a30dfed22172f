// Calls for batches of copies, and for copies between devices.
#include "devrt/api/common/Transfers.h"

#include "devrt/api/common/Handles.h"
#include "devrt/base/options/Devices.h"
#include "devrt/core/texture/Array.h"
#include "devrt/memory/Memory.h"

#include <algorithm>

using namespace waste;
using namespace waste::api;
using stream::StreamRef;

namespace {

bool isValid(cudaMemcpySrcAccessOrder Order) {
  return Order != cudaMemcpySrcAccessOrderInvalid && isAtMost(Order, cudaMemcpySrcAccessOrderAny);
}

/// Any copy reads pageable memory before it returns. Other memory that may change after the call
/// needs the synchronous form.
Route routeFor(cudaStream_t Stream, cudaMemcpySrcAccessOrder Order, const void *From) {
  const bool MustWait =
      Order == cudaMemcpySrcAccessOrderDuringApiCall && memory::findRegion(memory::addressOf(From));
  return MustWait ? synchronously(Stream) : asynchronously(Stream);
}

template <class Function>
cudaError_t callOnBatch(cudaStream_t Stream, size_t Count, Function Body) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    if (Count == 0 || Target->Ordering == stream::Stream::Mode::Legacy)
      return cudaErrorInvalidValue;
    const cudaError_t Error = stream::refuseIfCaptured(*Target);
    return Error != cudaSuccess ? Error : Body();
  });
}

/// Rows are counted in elements of the batch's array, if it has one, and else in bytes.
bool describeSide(const cudaMemcpy3DOperand &Side, cudaExtent Extent, size_t ElementSize,
                  cudaArray_t &Array, cudaPos &Position, cudaPitchedPtr &Memory) {
  if (Side.type == cudaMemcpyOperandTypeArray) {
    Array = Side.op.array.array;
    Position = {Side.op.array.offset.x, Side.op.array.offset.y, Side.op.array.offset.z};
    return true;
  }
  const size_t Row = Side.op.ptr.rowLength != 0 ? Side.op.ptr.rowLength : Extent.width;
  const size_t Height = Side.op.ptr.layerHeight != 0 ? Side.op.ptr.layerHeight : Extent.height;
  Memory = {Side.op.ptr.ptr, Row * ElementSize, Row, Height};
  return Side.type == cudaMemcpyOperandTypePointer && Row >= Extent.width &&
         Height >= Extent.height;
}

size_t elementSizeOf(const cudaMemcpy3DOperand &Side) {
  const auto Array = Side.type == cudaMemcpyOperandTypeArray
                         ? texture::findArray(Side.op.array.array)
                         : std::nullopt;
  return Array ? Array->Texel.texelSize() : 1;
}

cudaError_t copyBetweenDevices(Route Via, const cudaMemcpy3DPeerParms *Peer) {
  if (!Peer)
    return cudaErrorInvalidValue;
  if (!device::exists(Peer->srcDevice) || !device::exists(Peer->dstDevice))
    return cudaErrorInvalidDevice;
  const cudaMemcpy3DParms Copy{
      Peer->srcArray, Peer->srcPos, Peer->srcPtr, Peer->dstArray,
      Peer->dstPos,   Peer->dstPtr, Peer->extent, cudaMemcpyDeviceToDevice};
  return copy3D(Via, &Copy);
}

cudaMemcpy3DPeerParms describeRow(void *To, int ToDevice, const void *From, int FromDevice,
                                  size_t Count) {
  return {nullptr,
          {},
          {const_cast<void *>(From), Count, Count, 1},
          FromDevice,
          nullptr,
          {},
          {To, Count, Count, 1},
          ToDevice,
          {Count, 1, 1}};
}

} // namespace

cudaError_t api::memcpyBatchAsync(void *const *To, const void *const *From, const size_t *Sizes,
                                  size_t Count, cudaMemcpyAttributes *Attributes, size_t *Starts,
                                  size_t AttributeCount, cudaStream_t Stream) {
  return callOnBatch(Stream, Count, [&] {
    if (!To || !From || !Sizes || !Attributes || !Starts || AttributeCount == 0 || Starts[0] != 0 ||
        !std::is_sorted(Starts, Starts + AttributeCount) || Starts[AttributeCount - 1] >= Count ||
        !std::ranges::all_of(Attributes, Attributes + AttributeCount, isValid,
                             &cudaMemcpyAttributes::srcAccessOrder))
      return cudaErrorInvalidValue;
    cudaError_t Error = cudaSuccess;
    for (size_t I = 0; I < Count && Error == cudaSuccess; ++I) {
      const size_t Which = std::upper_bound(Starts, Starts + AttributeCount, I) - Starts - 1;
      Error = copy1D(routeFor(Stream, Attributes[Which].srcAccessOrder, From[I]), To[I], From[I],
                     Sizes[I], cudaMemcpyDefault);
    }
    return Error;
  });
}

cudaError_t api::memcpy3DBatchAsync(size_t Count, cudaMemcpy3DBatchOp *Copies,
                                    unsigned long long Flags, cudaStream_t Stream) {
  return callOnBatch(Stream, Count, [&] {
    if (!Copies || Flags != 0)
      return cudaErrorInvalidValue;
    for (const cudaMemcpy3DBatchOp &Each : std::span(Copies, Count)) {
      const size_t Element = std::max(elementSizeOf(Each.src), elementSizeOf(Each.dst));
      cudaMemcpy3DParms Copy{};
      Copy.extent = Each.extent;
      Copy.kind = cudaMemcpyDefault;
      if (!isValid(Each.srcAccessOrder) ||
          !describeSide(Each.src, Each.extent, Element, Copy.srcArray, Copy.srcPos, Copy.srcPtr) ||
          !describeSide(Each.dst, Each.extent, Element, Copy.dstArray, Copy.dstPos, Copy.dstPtr))
        return cudaErrorInvalidValue;
      if (const cudaError_t Error =
              copy3D(routeFor(Stream, Each.srcAccessOrder, Copy.srcPtr.ptr), &Copy))
        return Error;
    }
    return cudaSuccess;
  });
}

cudaError_t api::memcpy3DPeer(const cudaMemcpy3DPeerParms *Copy) {
  return copyBetweenDevices(synchronously(), Copy);
}

cudaError_t api::memcpy3DPeerAsync(const cudaMemcpy3DPeerParms *Copy, cudaStream_t Stream) {
  const cudaError_t Error = callOnStream(
      Stream, [](const stream::StreamRef &Target) { return stream::refuseIfCaptured(*Target); });
  return Error != cudaSuccess ? Error : copyBetweenDevices(asynchronously(Stream), Copy);
}

cudaError_t api::memcpyPeer(void *To, int ToDevice, const void *From, int FromDevice,
                            size_t Count) {
  const cudaMemcpy3DPeerParms Copy = describeRow(To, ToDevice, From, FromDevice, Count);
  return memcpy3DPeer(&Copy);
}

cudaError_t api::memcpyPeerAsync(void *To, int ToDevice, const void *From, int FromDevice,
                                 size_t Count, cudaStream_t Stream) {
  const cudaMemcpy3DPeerParms Copy = describeRow(To, ToDevice, From, FromDevice, Count);
  return memcpy3DPeerAsync(&Copy, Stream);
}
