#include "devrt/api/common/Transfers.h"

#include "devrt/api/common/Handles.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/module/Registry.h"
#include "devrt/core/texture/Array.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

using namespace waste;
using namespace waste::api;
using memory::addressOf;
using stream::StreamRef;

namespace {

cudaError_t refuse(cudaError_t Error, const std::string &Why) {
  report::submitFromHost(report::Kind::BadCopy, Why);
  return Error;
}

bool fits(size_t Offset, size_t Length, size_t Room) {
  return Offset <= Room && Length <= Room - Offset;
}

/// Whether a box of Size at Position steps by a pitch that is too small for it.
bool outgrowsPitch(const cudaPitchedPtr &Memory, cudaPos Position, memory::Extent Size) {
  const bool UsesSlices = Size.Depth > 1 || Position.z != 0;
  const bool UsesRows = UsesSlices || Size.Height > 1 || Position.y != 0;
  return (UsesRows && !fits(Position.x, Size.Width, Memory.pitch)) ||
         (UsesSlices && !fits(Position.y, Size.Height, Memory.ysize));
}

/// A height of 0 is not checked, since a single slice needs none.
bool outgrowsHeight(const cudaPitchedPtr &Memory, cudaPos Position, memory::Extent Size) {
  return Memory.ysize != 0 && !fits(Position.y, Size.Height, Memory.ysize);
}

cudaError_t refuseShape(cudaError_t Error, const cudaPitchedPtr &Memory, cudaPos Position,
                        memory::Extent Size) {
  if (!fits(Position.x, Size.Width, Memory.pitch))
    return refuse(Error, "a row that ends at byte " + std::to_string(Position.x + Size.Width) +
                             " does not fit in a pitch of " +
                             report::counted(Memory.pitch, "byte"));
  return refuse(Error, "a box that ends at row " + std::to_string(Position.y + Size.Height) +
                           " does not fit in a slice of " + report::counted(Memory.ysize, "row"));
}

stream::Operand operandAt(const cudaPitchedPtr &Memory, cudaPos Position) {
  const memory::Pitches Pitch{Memory.pitch, Memory.pitch * Memory.ysize};
  return {addressOf(Memory.ptr) + Position.z * Pitch.Slice + Position.y * Pitch.Row + Position.x,
          Pitch};
}

cudaError_t copyBox(const StreamRef &Target, stream::Form Call, const cudaMemcpy3DParms &Copy) {
  const memory::Extent Size{Copy.extent.width, Copy.extent.height, Copy.extent.depth};
  if (Size.isEmpty())
    return cudaSuccess;
  for (const auto &[Memory, Position] :
       {std::pair(Copy.dstPtr, Copy.dstPos), std::pair(Copy.srcPtr, Copy.srcPos)}) {
    if (outgrowsPitch(Memory, Position, Size))
      return refuseShape(cudaErrorInvalidPitchValue, Memory, Position, Size);
    if (!fits(Position.x, Size.Width, Memory.pitch) || outgrowsHeight(Memory, Position, Size))
      return refuseShape(cudaErrorInvalidValue, Memory, Position, Size);
  }
  return stream::copy(Target, Call, operandAt(Copy.dstPtr, Copy.dstPos),
                      operandAt(Copy.srcPtr, Copy.srcPos), Size, Copy.kind);
}

/// Calls Transfer with the address of Count bytes at Offset in Symbol. Across is the direction
/// that has the other side on the host.
template <class Function>
cudaError_t accessSymbol(const void *Symbol, size_t Count, size_t Offset, cudaMemcpyKind Kind,
                         cudaMemcpyKind Across, Function Transfer) {
  if (Count == 0)
    return cudaSuccess;
  memory::Region Range{};
  const cudaError_t Error = module::findVariable(device::context(), Symbol, Range);
  if (Error == cudaErrorInvalidSymbol)
    return refuse(Error,
                  "the symbol of a copy is not a __device__, __constant__ or __managed__ variable");
  if (Error != cudaSuccess)
    return Error;
  if (Kind != Across && Kind != cudaMemcpyDeviceToDevice && Kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  if (!fits(Offset, Count, Range.Size))
    return refuse(cudaErrorInvalidValue, "a copy of " + report::counted(Count, "byte") +
                                             " at offset " + std::to_string(Offset) +
                                             " does not fit in " +
                                             memory::describe(*memory::findNearest(Range.Begin)));
  return Transfer(stream::Operand{Range.Begin + Offset});
}

} // namespace

cudaError_t api::copy1D(Route Via, void *To, const void *From, size_t Count, cudaMemcpyKind Kind) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    return stream::copy(Target, Via.Call, {addressOf(To)}, {addressOf(From)}, {Count}, Kind);
  });
}

cudaError_t api::copy2D(Route Via, void *To, size_t ToPitch, const void *From, size_t FromPitch,
                        size_t Width, size_t Height, cudaMemcpyKind Kind) {
  cudaMemcpy3DParms Copy{};
  Copy.dstPtr = {To, ToPitch, Width, Height};
  Copy.srcPtr = {const_cast<void *>(From), FromPitch, Width, Height};
  Copy.extent = {Width, Height, 1};
  Copy.kind = Kind;
  return copy3D(Via, &Copy);
}

cudaError_t api::copy3D(Route Via, const cudaMemcpy3DParms *Copy) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    if (!Copy)
      return cudaErrorInvalidValue;
    cudaMemcpy3DParms Pitched = *Copy;
    const cudaError_t Error = texture::resolveArrays(Pitched);
    return Error != cudaSuccess ? Error : copyBox(Target, Via.Call, Pitched);
  });
}

cudaError_t api::copyToSymbol(Route Via, const void *Symbol, const void *From, size_t Count,
                              size_t Offset, cudaMemcpyKind Kind) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    return accessSymbol(
        Symbol, Count, Offset, Kind, cudaMemcpyHostToDevice, [&](stream::Operand To) {
          return stream::copy(Target, Via.Call, To, {addressOf(From)}, {Count}, Kind);
        });
  });
}

cudaError_t api::copyFromSymbol(Route Via, void *To, const void *Symbol, size_t Count,
                                size_t Offset, cudaMemcpyKind Kind) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    return accessSymbol(
        Symbol, Count, Offset, Kind, cudaMemcpyDeviceToHost, [&](stream::Operand From) {
          return stream::copy(Target, Via.Call, {addressOf(To)}, From, {Count}, Kind);
        });
  });
}

cudaError_t api::fill1D(Route Via, void *To, int Value, size_t Count) {
  return fill2D(Via, To, Count, Value, Count, 1);
}

cudaError_t api::fill2D(Route Via, void *To, size_t Pitch, int Value, size_t Width, size_t Height) {
  return fill3D(Via, {To, Pitch, Width, Height}, Value, {Width, Height, 1});
}

cudaError_t api::fill3D(Route Via, cudaPitchedPtr To, int Value, cudaExtent Extent) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    const memory::Extent Size{Extent.width, Extent.height, Extent.depth};
    if (!Size.isEmpty() && (outgrowsPitch(To, {}, Size) || outgrowsHeight(To, {}, Size)))
      return refuseShape(cudaErrorInvalidValue, To, {}, Size);
    return stream::fill(Target, Via.Call, operandAt(To, {}), {static_cast<uint8_t>(Value)}, Size);
  });
}

cudaError_t api::fillElements(Route Via, void *To, size_t Pitch, stream::Pattern Element,
                              size_t Width, size_t Height) {
  return callOnStream(Via.Stream, [&](const StreamRef &Target) {
    const unsigned Step = Element.Size;
    if ((Step != 1 && Step != 2 && Step != 4) || addressOf(To) % Step != 0 ||
        Width > PTRDIFF_MAX / Step || (Height > 1 && (Pitch % Step != 0 || Pitch < Width * Step)))
      return cudaErrorInvalidValue;
    return stream::fill(Target, Via.Call, {addressOf(To), {Pitch, 0}}, Element,
                        {Width * Step, Height});
  });
}

cudaError_t api::copyMemory(void *To, const void *From, size_t Count, cudaMemcpyKind Kind) {
  return copy1D(synchronously(), To, From, Count, Kind);
}

cudaError_t api::memcpyAsync(void *To, const void *From, size_t Count, cudaMemcpyKind Kind,
                             cudaStream_t Stream) {
  return copy1D(asynchronously(Stream), To, From, Count, Kind);
}

cudaError_t api::memcpy2D(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                          size_t Width, size_t Height, cudaMemcpyKind Kind) {
  return copy2D(synchronously(), To, ToPitch, From, FromPitch, Width, Height, Kind);
}

cudaError_t api::memcpy2DAsync(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                               size_t Width, size_t Height, cudaMemcpyKind Kind,
                               cudaStream_t Stream) {
  return copy2D(asynchronously(Stream), To, ToPitch, From, FromPitch, Width, Height, Kind);
}

cudaError_t api::memcpy3D(const cudaMemcpy3DParms *Copy) { return copy3D(synchronously(), Copy); }

cudaError_t api::memcpy3DAsync(const cudaMemcpy3DParms *Copy, cudaStream_t Stream) {
  return copy3D(asynchronously(Stream), Copy);
}

cudaError_t api::memcpyToSymbol(const void *Symbol, const void *From, size_t Count, size_t Offset,
                                cudaMemcpyKind Kind) {
  return copyToSymbol(synchronously(), Symbol, From, Count, Offset, Kind);
}

cudaError_t api::memcpyToSymbolAsync(const void *Symbol, const void *From, size_t Count,
                                     size_t Offset, cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyToSymbol(asynchronously(Stream), Symbol, From, Count, Offset, Kind);
}

cudaError_t api::memcpyFromSymbol(void *To, const void *Symbol, size_t Count, size_t Offset,
                                  cudaMemcpyKind Kind) {
  return copyFromSymbol(synchronously(), To, Symbol, Count, Offset, Kind);
}

cudaError_t api::memcpyFromSymbolAsync(void *To, const void *Symbol, size_t Count, size_t Offset,
                                       cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyFromSymbol(asynchronously(Stream), To, Symbol, Count, Offset, Kind);
}

cudaError_t api::fillMemory(void *To, int Value, size_t Count) {
  return fill1D(synchronously(), To, Value, Count);
}

cudaError_t api::memsetAsync(void *To, int Value, size_t Count, cudaStream_t Stream) {
  return fill1D(asynchronously(Stream), To, Value, Count);
}

cudaError_t api::memset2D(void *To, size_t Pitch, int Value, size_t Width, size_t Height) {
  return fill2D(synchronously(), To, Pitch, Value, Width, Height);
}

cudaError_t api::memset2DAsync(void *To, size_t Pitch, int Value, size_t Width, size_t Height,
                               cudaStream_t Stream) {
  return fill2D(asynchronously(Stream), To, Pitch, Value, Width, Height);
}

cudaError_t api::memset3D(cudaPitchedPtr To, int Value, cudaExtent Extent) {
  return fill3D(synchronously(), To, Value, Extent);
}

cudaError_t api::memset3DAsync(cudaPitchedPtr To, int Value, cudaExtent Extent,
                               cudaStream_t Stream) {
  return fill3D(asynchronously(Stream), To, Value, Extent);
}
