#include "devrt/engine/exec/MatrixUnit.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/PerThread.h"
#include "devrt/engine/exec/PlugIn.h"
#include "devrt/engine/exec/SharedMatrices.h"

namespace waste::exec {
namespace {

using abi::MatrixForm, abi::WarpSize, matrix::Tile;

bool namesHopper() { return runOptions().NamedCard && runOptions().NamedCard->Capability == 90; }

/// Where a lane's word is. Scalar code has only its own.
size_t indexOf(const abi::Warp *Warp, size_t Word, unsigned Lane) {
  return Warp ? Word * WarpSize + Lane : Word;
}

template <class Function> void forEachSum(const abi::Product &What, Function Visit) {
  const unsigned Room = What.Form.roomInSquare();
  for (unsigned Word = 0; Word < What.Form.squares() * Room; ++Word)
    Visit(Word, What.startOf(Word / Room) + Word % Room);
}

/// Never shrinks, so lanes that wrongly meet from different products stay within it.
void makeRoom(std::vector<Tile> &Tiles, size_t Count) {
  Tiles.resize(std::max(Tiles.size(), Count));
}

} // namespace

MatrixUnit::MatrixUnit(BlockRunner &Owner)
    : Owner(Owner), Cores(usableCpuLevel(), namesHopper()),
      TakesSamples(!(runOptions().Checks & CheckRace)) {}

WarpGroup &MatrixUnit::groupOf(uint32_t Warp) {
  while (Groups.size() <= Warp / WarpGroup::Size)
    Groups.push_back(std::make_unique<WarpGroup>(Owner));
  return *Groups[Warp / WarpGroup::Size];
}

/// Also names the thread, for reports.
MatrixUnit::Caller MatrixUnit::select(const abi::Warp *Warp, uint32_t Lanes) const {
  abi::Block &Block = Owner.block();
  if (Warp) {
    Block.Lane = std::countr_zero(Lanes);
    Block.ThreadIdx = {Warp->X[Block.Lane], Warp->Y[Block.Lane], Warp->Z[Block.Lane]};
    return {Warp->Index, Block.Lane};
  }
  const auto [X, Y, Z] = Block.ThreadIdx;
  return {((Z * Block.BlockDim.Y + Y) * Block.BlockDim.X + X) / WarpSize, Block.Lane};
}

void MatrixUnit::multiply(const abi::Product &What, const abi::Warp &Warp, uint32_t Lanes,
                          const Tile *Factors, Tile *Sums) {
  multiply(What, select(&Warp, Lanes), Factors, Sums);
}

void MatrixUnit::multiply(const abi::Product &What, Caller By, const Tile *Factors, Tile *Sums) {
  const MatrixForm &Form = What.Form;
  Tile SharedA[2 * abi::MaxDepth]; // Each warp of a group has two bands.
  const Tile *B = Factors + Form.wordsOfA(), *Rest = B + Form.wordsOfB();
  matrix::Operands Given{What, Factors, B, Form.has(MatrixForm::IsSparse) ? Rest++ : nullptr, Sums};
  Given.ScalesOfA = Rest;
  Given.ScalesOfB = Rest + Form.Bands;
  auto DescriptorAt = [&](const Tile *Pair) {
    return Pair[0].Words[By.Lane] | uint64_t{Pair[1].Words[By.Lane]} << 32;
  };
  const unsigned Rank = By.Warp % WarpGroup::Size;
  if (Form.has(MatrixForm::AIsShared)) {
    const SharedMatrix OfA{DescriptorAt(Factors), Form.has(MatrixForm::TransposesA),
                           Rank * Form.Bands, Form.Bands, Form.depthOfA()};
    if (readShared(Owner, *What.Place, OfA, SharedA) && TakesSamples)
      groupOf(By.Warp).sample(Rank, *What.Place, OfA, 0);
    Given.A = SharedA;
  }
  if (Form.has(MatrixForm::BIsShared)) {
    const SharedMatrix OfB{DescriptorAt(B), Form.has(MatrixForm::TransposesB), 0, Form.Strips,
                           Form.Depth};
    WarpGroup::CommonB &Common = groupOf(By.Warp).takeB(Rank, *What.Place, OfB);
    if (Common.IsInBounds && TakesSamples)
      groupOf(By.Warp).sample(Rank, *What.Place, OfB, Rank * Form.Strips / WarpGroup::Size);
    Given.B = Common.Tiles.data();
    Given.Prepared = &Common.Prepared;
    Given.AddsC = Rest->Words[By.Lane];
  }
  Cores.multiply(Given, perThread<matrix::Workspace>());
}

void MatrixUnit::offer(const abi::Product &What, const abi::Warp *Warp, uint32_t Lanes,
                       const uint32_t *Factors, const uint32_t *Sums) {
  const Caller By = select(Warp, Lanes);
  Exchange &Own = Exchanges[By.Warp];
  makeRoom(Own.Factors, What.Form.factorCount());
  makeRoom(Own.Offered, size_t{What.Form.squares()} * What.Form.roomInSquare());
  forEachLane(Warp ? Lanes : 1U << By.Lane, [&](unsigned Lane) {
    for (unsigned Word = 0; Word < What.Form.factorCount(); ++Word)
      Own.Factors[Word].Words[Lane] = Factors[indexOf(Warp, Word, Lane)];
    forEachSum(What, [&](unsigned Word, unsigned Place) {
      Own.Offered[Word].Words[Lane] = Sums[indexOf(Warp, Place, Lane)];
    });
    Own.Waiting |= 1U << Lane;
  });
}

void MatrixUnit::take(const abi::Product &What, const abi::Warp *Warp, uint32_t Lanes,
                      uint32_t *Sums) {
  const Caller By = select(Warp, Lanes);
  Exchange &Own = Exchanges[By.Warp];
  if (Own.Waiting >> By.Lane & 1) {
    Own.Results = Own.Offered;
    multiply({What.Place, nullptr, What.Form}, By, Own.Factors.data(), Own.Results.data());
    Own.Waiting = 0;
  }
  forEachLane(Warp ? Lanes : 1U << By.Lane, [&](unsigned Lane) {
    forEachSum(What, [&](unsigned Word, unsigned Place) {
      Sums[indexOf(Warp, Place, Lane)] = Own.Results[Word].Words[Lane];
    });
  });
}

extern "C" void __wasteMultiply(const abi::Product *What, const abi::Warp *Warp, uint32_t Lanes,
                                const uint32_t *Factors, uint32_t *Sums) {
  BlockRunner::running()->Matrices.multiply(
      *What, *Warp, Lanes, reinterpret_cast<const Tile *>(Factors), reinterpret_cast<Tile *>(Sums));
}

extern "C" void __wasteOfferFactors(const abi::Product *What, const abi::Warp *Warp, uint32_t Lanes,
                                    const uint32_t *Factors, const uint32_t *Sums) {
  BlockRunner::running()->Matrices.offer(*What, Warp, Lanes, Factors, Sums);
}

extern "C" void __wasteTakeSums(const abi::Product *What, const abi::Warp *Warp, uint32_t Lanes,
                                uint32_t *Sums) {
  BlockRunner::running()->Matrices.take(*What, Warp, Lanes, Sums);
}

} // namespace waste::exec
