// The encoders of tensor maps.
#include "devrt/api/driver/Implementations.h"

#include "devrt/base/abi/TensorMap.h"
#include "devrt/core/device/Current.h"

#include <cstring>

namespace waste::driver {
namespace {

using abi::DataType, abi::TensorMap;

/// By CUtensorMapDataType.
constexpr DataType Elements[] = {
    DataType::U8,          DataType::U16,  DataType::U32,        DataType::S32,
    DataType::U64,         DataType::S64,  DataType::F16,        DataType::F32,
    DataType::F64,         DataType::Bf16, DataType::FlushedF32, DataType::Tf32,
    DataType::FlushedTf32, DataType::U4,   DataType::PaddedU4,   DataType::PaddedU6};

/// The arguments that both encoders have.
struct Layout {
  unsigned Type, Rank;
  void *Address;
  const cuuint64_t *Sizes, *Pitches;
  const cuuint32_t *Steps;
  unsigned Interleave, Swizzle, Promotion, Fill;
};

/// Whether the map now holds Given without loss.
template <class Field, class Number> bool set(Field &To, Number Given) {
  To = static_cast<Field>(Given);
  return static_cast<Number>(To) == Given;
}

bool describe(TensorMap &Map, const Layout &Given) {
  constexpr uint64_t PitchLimit = uint64_t{1} << 40;
  if (Given.Rank == 0 || Given.Rank > TensorMap::MaxRank || Given.Type >= std::size(Elements) ||
      !Given.Sizes || !Given.Steps || (!Given.Pitches && Given.Rank > 1))
    return false;
  Map.Address = reinterpret_cast<uint64_t>(Given.Address);
  Map.Type = Elements[Given.Type];
  Map.LastDimension = Given.Rank - 1;
  Map.FillsWithNan = Given.Fill;
  Map.Swizzle = std::min<unsigned>(Given.Swizzle, CU_TENSOR_MAP_SWIZZLE_128B);
  bool IsValid = set(Map.Interleave, Given.Interleave) &&
                 set(Map.Atom, Given.Swizzle - Map.Swizzle) &&
                 Given.Promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B &&
                 Given.Fill <= (Map.Type >= DataType::F16 && Map.Type < DataType::U4);
  for (unsigned Dimension = 0; Dimension < Given.Rank; ++Dimension) {
    IsValid &= set(Map.LastIndices[Dimension], Given.Sizes[Dimension] - 1) &&
               set(Map.Steps[Dimension], Given.Steps[Dimension]);
    if (Dimension)
      IsValid &= (Map.Pitches[Dimension - 1] = Given.Pitches[Dimension - 1]) < PitchLimit;
  }
  return IsValid;
}

cudaError_t deliver(CUtensorMap *Result, const TensorMap &Map, bool IsValid) {
  constexpr int FirstCapability = 9, Blackwell = 10;
  int Major = 0, Minor = 0;
  if (getCapability(&Major, &Minor, device::current()) != cudaSuccess || Major < FirstCapability)
    return cudaErrorNotSupported;
  const bool NeedsBlackwell = Map.Type >= DataType::U4 || Map.Atom != abi::SwizzleAtom::Bytes16;
  if (!Result || !IsValid || Map.findFlaw() || (NeedsBlackwell && Major < Blackwell))
    return cudaErrorInvalidValue;
  // The driver takes a map that is not aligned as its type is.
  std::memcpy(static_cast<void *>(Result), &Map, sizeof Map);
  return cudaSuccess;
}

} // namespace

cudaError_t encodeTiled(CUtensorMap *Result, unsigned Type, unsigned Rank, void *Address,
                        const cuuint64_t *Sizes, const cuuint64_t *Pitches, const cuuint32_t *Box,
                        const cuuint32_t *Steps, unsigned Interleave, unsigned Swizzle,
                        unsigned Promotion, unsigned Fill) {
  TensorMap Map{};
  bool IsValid = Box && describe(Map, {Type, Rank, Address, Sizes, Pitches, Steps, Interleave,
                                       Swizzle, Promotion, Fill});
  for (unsigned Dimension = 0; IsValid && Dimension < Rank; ++Dimension)
    IsValid = set(Map.Box[Dimension], Box[Dimension]);
  return deliver(Result, Map, IsValid);
}

cudaError_t encodeIm2col(CUtensorMap *Result, unsigned Type, unsigned Rank, void *Address,
                         const cuuint64_t *Sizes, const cuuint64_t *Pitches, const int *Lower,
                         const int *Upper, unsigned Channels, unsigned Pixels,
                         const cuuint32_t *Steps, unsigned Interleave, unsigned Swizzle,
                         unsigned Promotion, unsigned Fill) {
  TensorMap Map{};
  Map.IsIm2col = true;
  bool IsValid = Lower && Upper && set(Map.Box[0], Channels) && set(Map.Box[1], Pixels) &&
                 describe(Map, {Type, Rank, Address, Sizes, Pitches, Steps, Interleave, Swizzle,
                                Promotion, Fill});
  for (unsigned Axis = 0; IsValid && Axis + 2 < Rank; ++Axis) {
    // A corner's coordinates share 16 bits.
    const int Limit = 1 << (16 / (Rank - 2) - 1);
    auto Fits = [&](int Coordinate) { return Coordinate >= -Limit && Coordinate < Limit; };
    IsValid = Fits(Lower[Axis]) && Fits(Upper[Axis]) && set(Map.Lower[Axis], Lower[Axis]) &&
              set(Map.Upper[Axis], Upper[Axis]) &&
              Lower[Axis] < Map.size(Axis + Map.firstAxis()) + Upper[Axis];
  }
  return deliver(Result, Map, IsValid);
}

cudaError_t replaceTensorAddress(CUtensorMap *Result, void *Address) {
  TensorMap Map{};
  if (Result)
    std::memcpy(&Map, static_cast<void *>(Result), sizeof Map);
  Map.Address = reinterpret_cast<uint64_t>(Address);
  return deliver(Result, Map, true);
}

} // namespace waste::driver
