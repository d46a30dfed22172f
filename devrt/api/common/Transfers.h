// The copies and fills of the runtime API. Each serves a synchronous and an asynchronous call.
#pragma once

#include "devrt/core/stream/Transfer.h"

namespace waste::api {

struct Route {
  cudaStream_t Stream;
  stream::Form Call;
};

inline Route synchronously(cudaStream_t Stream = nullptr) {
  return {Stream, stream::Form::Synchronous};
}
inline Route asynchronously(cudaStream_t Stream) { return {Stream, stream::Form::Asynchronous}; }

cudaError_t copy1D(Route Via, void *To, const void *From, size_t Count, cudaMemcpyKind Kind);
cudaError_t copy2D(Route Via, void *To, size_t ToPitch, const void *From, size_t FromPitch,
                   size_t Width, size_t Height, cudaMemcpyKind Kind);
cudaError_t copy3D(Route Via, const cudaMemcpy3DParms *Copy);
cudaError_t copyToSymbol(Route Via, const void *Symbol, const void *From, size_t Count,
                         size_t Offset, cudaMemcpyKind Kind);
cudaError_t copyFromSymbol(Route Via, void *To, const void *Symbol, size_t Count, size_t Offset,
                           cudaMemcpyKind Kind);
cudaError_t fill1D(Route Via, void *To, int Value, size_t Count);
cudaError_t fill2D(Route Via, void *To, size_t Pitch, int Value, size_t Width, size_t Height);
cudaError_t fill3D(Route Via, cudaPitchedPtr To, int Value, cudaExtent Extent);
/// Width counts elements, of 1, 2 or 4 bytes.
cudaError_t fillElements(Route Via, void *To, size_t Pitch, stream::Pattern Element, size_t Width,
                         size_t Height);

} // namespace waste::api
