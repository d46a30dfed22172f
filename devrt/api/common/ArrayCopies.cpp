// Copies to and from the first slice of an array, which come down to copies of pitched memory.
#include "devrt/api/common/Call.h"

#include "devrt/api/common/Transfers.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/texture/Array.h"

using namespace waste;
using namespace waste::api;
using report::counted;

namespace {

/// Where a copy starts: in an array, or in memory that has no rows unless it has a pitch.
struct Side {
  char *Memory;
  size_t Pitch = 0;
  bool IsArray = false;
  size_t X = 0, Y = 0;
  size_t RowSize = 0, Rows = 0; ///< Both 0 if the array's handle is bad.

  char *start() const { return Memory + Y * Pitch + X; }
  size_t restOfRow() const { return IsArray ? RowSize - X : SIZE_MAX; }

  void advance(size_t Bytes) {
    X += Bytes;
    if (IsArray) {
      Y += X / RowSize;
      X %= RowSize;
    }
  }
};

Side inMemory(const void *Memory, size_t Pitch = 0) {
  return {static_cast<char *>(const_cast<void *>(Memory)), Pitch};
}

Side inArray(cudaArray_const_t Handle, size_t X, size_t Y) {
  const std::optional<texture::Array> Known = texture::findArray(Handle);
  if (!Known)
    return {nullptr, 0, true};
  return {reinterpret_cast<char *>(Known->Handle),
          Known->pitch(),
          true,
          X,
          Y,
          Known->rowSize(),
          Known->rows()};
}

/// Holds(const Side &) tells whether the copy stays within an array that it starts in.
template <class Function>
cudaError_t checkSides(const Side &To, const Side &From, cudaMemcpyKind Kind,
                       const std::string &Amount, Function Holds) {
  for (const auto &[End, Across] :
       {std::pair(To, cudaMemcpyHostToDevice), std::pair(From, cudaMemcpyDeviceToHost)}) {
    if (!End.IsArray)
      continue;
    if (Kind != Across && Kind != cudaMemcpyDeviceToDevice && Kind != cudaMemcpyDefault)
      return cudaErrorInvalidMemcpyDirection;
    if (!End.Memory)
      return cudaErrorInvalidResourceHandle;
    if (End.X < End.RowSize && End.Y < End.Rows && Holds(End))
      continue;
    report::submitFromHost(report::Kind::BadCopy,
                           "a copy of " + Amount + " from byte " + std::to_string(End.X) +
                               " of row " + std::to_string(End.Y) +
                               " on does not fit in an array with " + counted(End.Rows, "row") +
                               " of " + counted(End.RowSize, "byte"));
    return cudaErrorInvalidValue;
  }
  return cudaSuccess;
}

cudaError_t copyRows(Route Via, const Side &To, const Side &From, size_t Width, size_t Height,
                     cudaMemcpyKind Kind) {
  return callOnDevice([&] {
    if (Width == 0 || Height == 0)
      return cudaSuccess;
    if (const cudaError_t Error =
            checkSides(To, From, Kind, counted(Height, "row") + " of " + counted(Width, "byte"),
                       [&](const Side &End) {
                         return Width <= End.restOfRow() && Height <= End.Rows - End.Y;
                       }))
      return Error;
    if (Height == 1)
      return copy1D(Via, To.start(), From.start(), Width, Kind);
    return copy2D(Via, To.start(), To.Pitch, From.start(), From.Pitch, Width, Height, Kind);
  });
}

/// Copies bytes that run on from the end of one row of an array into the next.
cudaError_t copyRun(Route Via, Side To, Side From, size_t Count, cudaMemcpyKind Kind) {
  return callOnDevice([&] {
    if (Count == 0)
      return cudaSuccess;
    cudaError_t Error = checkSides(To, From, Kind, counted(Count, "byte"), [&](const Side &End) {
      return Count <= (End.Rows - End.Y) * End.RowSize - End.X;
    });
    while (Count != 0 && Error == cudaSuccess) {
      const size_t Width = std::min({Count, To.restOfRow(), From.restOfRow()});
      auto IsWholeRow = [&](const Side &End) { return !End.IsArray || Width == End.RowSize; };
      auto Step = [&](const Side &End) { return End.IsArray ? End.Pitch : Width; };
      const size_t Height = IsWholeRow(To) && IsWholeRow(From) ? Count / Width : 1;
      Error = copy2D(Via, To.start(), Step(To), From.start(), Step(From), Width, Height, Kind);
      To.advance(Width * Height);
      From.advance(Width * Height);
      Count -= Width * Height;
    }
    return Error;
  });
}

} // namespace

cudaError_t api::memcpy2DToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Pitch,
                                 size_t Width, size_t Height, cudaMemcpyKind Kind) {
  return copyRows(synchronously(), inArray(To, X, Y), inMemory(From, Pitch), Width, Height, Kind);
}

cudaError_t api::memcpy2DToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                      size_t Pitch, size_t Width, size_t Height,
                                      cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyRows(asynchronously(Stream), inArray(To, X, Y), inMemory(From, Pitch), Width, Height,
                  Kind);
}

cudaError_t api::memcpy2DFromArray(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                   size_t Y, size_t Width, size_t Height, cudaMemcpyKind Kind) {
  return copyRows(synchronously(), inMemory(To, Pitch), inArray(From, X, Y), Width, Height, Kind);
}

cudaError_t api::memcpy2DFromArrayAsync(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                        size_t Y, size_t Width, size_t Height, cudaMemcpyKind Kind,
                                        cudaStream_t Stream) {
  return copyRows(asynchronously(Stream), inMemory(To, Pitch), inArray(From, X, Y), Width, Height,
                  Kind);
}

cudaError_t api::memcpy2DArrayToArray(cudaArray_t To, size_t ToX, size_t ToY,
                                      cudaArray_const_t From, size_t FromX, size_t FromY,
                                      size_t Width, size_t Height, cudaMemcpyKind Kind) {
  return copyRows(synchronously(), inArray(To, ToX, ToY), inArray(From, FromX, FromY), Width,
                  Height, Kind);
}

cudaError_t api::memcpyToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Count,
                               cudaMemcpyKind Kind) {
  return copyRun(synchronously(), inArray(To, X, Y), inMemory(From), Count, Kind);
}

cudaError_t api::memcpyToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                    size_t Count, cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyRun(asynchronously(Stream), inArray(To, X, Y), inMemory(From), Count, Kind);
}

cudaError_t api::memcpyFromArray(void *To, cudaArray_const_t From, size_t X, size_t Y, size_t Count,
                                 cudaMemcpyKind Kind) {
  return copyRun(synchronously(), inMemory(To), inArray(From, X, Y), Count, Kind);
}

cudaError_t api::memcpyFromArrayAsync(void *To, cudaArray_const_t From, size_t X, size_t Y,
                                      size_t Count, cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyRun(asynchronously(Stream), inMemory(To), inArray(From, X, Y), Count, Kind);
}

cudaError_t api::memcpyArrayToArray(cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
                                    size_t FromX, size_t FromY, size_t Count, cudaMemcpyKind Kind) {
  return copyRun(synchronously(), inArray(To, ToX, ToY), inArray(From, FromX, FromY), Count, Kind);
}
