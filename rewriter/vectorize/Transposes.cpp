// A run of even length is halved, by parting even from odd elements:
//
//   x0 y0 z0 w0 x1 y1 z1 w1    =>    x0 z0 x1 z1, y0 w0 y1 w1    =>    x0 x1, z0 z1, y0 y1, w0 w1
//
// If its length is odd, each column of registers holds every unit once. Blends turn the columns
// until each register has one unit, and a permutation then puts its lanes in order:
//
//   x0 y0 z0 x1          x0 x3 x2 x1          x0 x1 x2 x3
//   y1 z1 x2 y2    =>    y1 y0 y3 y2    =>    y0 y1 y2 y3
//   z2 x3 y3 z3          z2 z1 z0 z3          z0 z1 z2 z3
//
// Below 512 bits, no one instruction shuffles two registers freely, but some do within each 128
// bits. There, runs of whole *quads* of words are dealt out quad by quad, and transposed four by
// four.
//
// In each case, a run of N units takes about N log N instructions for each register of lanes.
#include "rewriter/vectorize/Transposes.h"

#include "devrt/base/abi/KernelABI.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace waste {
namespace {

unsigned lengthOf(Value *Vector) {
  return cast<FixedVectorType>(Vector->getType())->getNumElements();
}

Value *sliceOf(IRBuilderBase &B, Value *All, unsigned Index, unsigned Width) {
  return B.CreateShuffleVector(All, createSequentialMask(Index * Width, Width, 0));
}

Value *joined(IRBuilderBase &B, ArrayRef<Value *> Parts) {
  return Parts.size() == 1 ? Parts[0] : concatenateVectors(B, Parts);
}

unsigned lanesPerRegister(Value *Vector, unsigned VectorBits) {
  return std::min(abi::WarpSize, VectorBits / Vector->getType()->getScalarSizeInBits());
}

/// Moves what is in column C down by C rows, or up, and round the ends.
void turnColumns(IRBuilderBase &B, Vectors &Rows, bool IsDownwards) {
  const unsigned Count = Rows.size(), Width = lengthOf(Rows[0]);
  for (unsigned Step = 1; Step < std::min(Count, Width); Step *= 2) {
    SmallVector<int> Blend;
    for (unsigned Column = 0; Column < Width; ++Column)
      Blend.push_back(static_cast<int>(Column % Count & Step ? Width + Column : Column));
    const Vectors Old = Rows;
    for (unsigned Row = 0; Row < Count; ++Row)
      Rows[Row] = B.CreateShuffleVector(
          Old[Row], Old[(Row + (IsDownwards ? Count - Step : Step)) % Count], Blend);
  }
}

Vectors unitsOfOddRuns(IRBuilderBase &B, Value *All, unsigned Count, unsigned Width) {
  SmallVector<Vectors, 0> Parts(Count);
  for (unsigned Group = 0; Group < abi::WarpSize / Width; ++Group) {
    Vectors Rows(Count);
    for (unsigned Index = 0; Index < Count; ++Index)
      Rows[Index * Width % Count] = sliceOf(B, All, Group * Count + Index, Width);
    turnColumns(B, Rows, true);
    for (unsigned Unit = 0; Unit < Count; ++Unit) {
      SmallVector<int> Columns;
      for (unsigned Lane = 0; Lane < Width; ++Lane)
        Columns.push_back(static_cast<int>((Lane * Count + Unit) % Width));
      Parts[Unit].push_back(B.CreateShuffleVector(Rows[Unit], Columns));
    }
  }
  return Vectors(map_range(Parts, [&](const Vectors &Each) { return joined(B, Each); }));
}

Value *oddRunsOfUnits(IRBuilderBase &B, ArrayRef<Value *> Units, unsigned Width) {
  const unsigned Count = Units.size();
  Vectors Stored;
  for (unsigned First = 0; First < abi::WarpSize; First += Width) {
    Vectors Rows;
    for (unsigned Unit = 0; Unit < Count; ++Unit) {
      SmallVector<int> Lanes(Width);
      for (unsigned Lane = 0; Lane < Width; ++Lane)
        Lanes[(Lane * Count + Unit) % Width] = static_cast<int>(First + Lane);
      Rows.push_back(B.CreateShuffleVector(Units[Unit], Lanes));
    }
    turnColumns(B, Rows, false);
    for (unsigned Index = 0; Index < Count; ++Index)
      Stored.push_back(Rows[Index * Width % Count]);
  }
  return joined(B, Stored);
}

constexpr unsigned QuadSize = 4;

bool goesByQuads(Value *Vector, unsigned Count, unsigned VectorBits) {
  return Count % QuadSize == 0 && Vector->getType()->getScalarSizeInBits() == 32 &&
         VectorBits < 512;
}

/// Transposes each square that four registers have in the same 128 bits.
Vectors transposeQuads(IRBuilderBase &B, const Vectors &Rows) {
  const int Width = static_cast<int>(lengthOf(Rows[0]));
  auto InEachQuad = [&](Value *X, Value *Y, std::array<int, QuadSize> Pattern) {
    SmallVector<int> Mask;
    for (int First = 0; First < Width; First += QuadSize)
      for (const int Word : Pattern)
        Mask.push_back(First + Word);
    return B.CreateShuffleVector(X, Y, Mask);
  };
  Vectors Columns;
  for (const int Half : {0, 2}) {
    const std::array Zip{Half, Width + Half, Half + 1, Width + Half + 1};
    Value *Upper = InEachQuad(Rows[0], Rows[1], Zip), *Lower = InEachQuad(Rows[2], Rows[3], Zip);
    for (const int Pair : {0, 2})
      Columns.push_back(InEachQuad(Upper, Lower, {Pair, Pair + 1, Width + Pair, Width + Pair + 1}));
  }
  return Columns;
}

Vectors unitsOfQuads(IRBuilderBase &B, Value *All, unsigned Count, unsigned Width) {
  SmallVector<Vectors, 0> Parts(Count);
  for (unsigned First = 0; First < abi::WarpSize; First += Width)
    for (unsigned Unit = 0; Unit < Count; Unit += QuadSize) {
      Vectors Rows;
      for (unsigned Row = 0; Row < QuadSize; ++Row) {
        Vectors Quads;
        for (unsigned Lane = First + Row; Lane < First + Width; Lane += QuadSize)
          Quads.push_back(sliceOf(B, All, (Lane * Count + Unit) / QuadSize, QuadSize));
        Rows.push_back(joined(B, Quads));
      }
      for (auto [Index, Column] : enumerate(transposeQuads(B, Rows)))
        Parts[Unit + Index].push_back(Column);
    }
  return Vectors(map_range(Parts, [&](const Vectors &Each) { return joined(B, Each); }));
}

Value *quadsOfUnits(IRBuilderBase &B, ArrayRef<Value *> Units, unsigned Width) {
  const unsigned Count = Units.size();
  Vectors Quads(Count * abi::WarpSize / QuadSize);
  for (unsigned First = 0; First < abi::WarpSize; First += Width)
    for (unsigned Unit = 0; Unit < Count; Unit += QuadSize) {
      const Vectors Columns(map_range(Units.slice(Unit, QuadSize), [&](Value *Each) {
        return sliceOf(B, Each, First / Width, Width);
      }));
      for (auto [Row, Words] : enumerate(transposeQuads(B, Columns)))
        for (unsigned Lane = Row; Lane < Width; Lane += QuadSize)
          Quads[((First + Lane) * Count + Unit) / QuadSize] =
              sliceOf(B, Words, Lane / QuadSize, QuadSize);
    }
  return joined(B, Quads);
}

} // namespace

Vectors unitsOfRuns(IRBuilderBase &B, Value *All, unsigned VectorBits) {
  const unsigned Count = lengthOf(All) / abi::WarpSize;
  if (Count == 1)
    return {All};
  if (Count % 2 != 0)
    return unitsOfOddRuns(B, All, Count, lanesPerRegister(All, VectorBits));
  if (goesByQuads(All, Count, VectorBits))
    return unitsOfQuads(B, All, Count, lanesPerRegister(All, VectorBits));
  Vectors Units(Count);
  for (unsigned Parity : {0, 1}) {
    Vectors Half;
    for (unsigned Pair = 0; Pair < Count; Pair += 2) {
      Value *First = sliceOf(B, All, Pair, abi::WarpSize);
      Half.push_back(B.CreateShuffleVector(First, sliceOf(B, All, Pair + 1, abi::WarpSize),
                                           createStrideMask(Parity, 2, abi::WarpSize)));
    }
    const Vectors OfHalf = unitsOfRuns(B, joined(B, Half), VectorBits);
    for (auto [Index, Unit] : enumerate(OfHalf))
      Units[2 * Index + Parity] = Unit;
  }
  return Units;
}

Value *runsOfUnits(IRBuilderBase &B, ArrayRef<Value *> Units, unsigned VectorBits) {
  if (Units.size() == 1)
    return Units[0];
  if (Units.size() % 2 != 0)
    return oddRunsOfUnits(B, Units, lanesPerRegister(Units[0], VectorBits));
  if (goesByQuads(Units[0], Units.size(), VectorBits))
    return quadsOfUnits(B, Units, lanesPerRegister(Units[0], VectorBits));
  Vectors ByParity[2], Stored;
  for (auto [Index, Unit] : enumerate(Units))
    ByParity[Index % 2].push_back(Unit);
  Value *Evens = runsOfUnits(B, ByParity[0], VectorBits);
  Value *Odds = runsOfUnits(B, ByParity[1], VectorBits);
  const SmallVector<int, 16> Zipped = createInterleaveMask(abi::WarpSize, 2);
  for (unsigned Index = 0; Index < Units.size() / 2; ++Index) {
    Value *Even = sliceOf(B, Evens, Index, abi::WarpSize);
    Value *Odd = sliceOf(B, Odds, Index, abi::WarpSize);
    for (unsigned First : {0U, abi::WarpSize})
      Stored.push_back(
          B.CreateShuffleVector(Even, Odd, ArrayRef(Zipped).slice(First, abi::WarpSize)));
  }
  return joined(B, Stored);
}

} // namespace waste
