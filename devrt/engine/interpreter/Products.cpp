// Matrix products, whose registers the runtime takes side by side.
#include "devrt/engine/exec/PerThread.h"
#include "devrt/engine/interpreter/WarpRunner.h"
#include "devrt/engine/matrix/Multiplier.h"

#include <cstring>

namespace waste::interpreter {

using matrix::Tile;

struct WarpRunner::ProductWords {
  /// The form follows a ballot's two arguments, and the words follow it.
  static constexpr size_t FormArgument = 2;

  static ProductWords &of(const WarpRunner &Runner, const Path &Running) {
    auto &Own = exec::perThread<ProductWords>();
    Own.What = {&Running.At->At->Place, nullptr,
                std::bit_cast<abi::MatrixForm>(Runner.readLane(Running, FormArgument, 0))};
    Own.Tiles.resize(std::max<size_t>(Own.Tiles.size(),
                                      Running.At->Arguments.size() + Running.At->Results.size()));
    return Own;
  }

  uint32_t *factors() { return Tiles[0].Words; }
  uint32_t *sums(unsigned Place = 0) { return Tiles[What.Form.factorCount() + Place].Words; }

  void read(const WarpRunner &Runner, const Path &Running) {
    const Operand *Next = &Running.At->Arguments[FormArgument + 1];
    for (unsigned Word = 0; Word < What.Form.factorCount(); ++Word)
      std::memcpy(&Tiles[Word], Runner.read(Running, *Next++), sizeof(Tile));
    for (unsigned Word = 0; Word < What.Form.wordsOfC(); ++Word)
      std::memcpy(sums(What.Form.placeOf(What.Form.C, Word)), Runner.read(Running, *Next++),
                  sizeof(Tile));
  }

  void write(WarpRunner &Runner, const Path &Running) {
    for (unsigned Word = 0; Word < What.Form.wordsOfD(); ++Word)
      Runner.write(Running, Running.At->Results[Word], sums(What.Form.placeOf(What.Form.D, Word)));
  }

  abi::Product What{};
  std::vector<Tile> Tiles;
};

void WarpRunner::multiply(const Path &Running) {
  ProductWords &Own = ProductWords::of(*this, Running);
  Own.read(*this, Running);
  __wasteMultiply(&Own.What, &Warp, Running.Lanes, Own.factors(), Own.sums());
  Own.write(*this, Running);
}

void WarpRunner::offerFactors(const Path &Running) {
  ProductWords &Own = ProductWords::of(*this, Running);
  Own.read(*this, Running);
  __wasteOfferFactors(&Own.What, &Warp, Running.Lanes, Own.factors(), Own.sums());
}

void WarpRunner::takeSums(const Path &Running) {
  ProductWords &Own = ProductWords::of(*this, Running);
  __wasteTakeSums(&Own.What, &Warp, Running.Lanes, Own.sums());
  Own.write(*this, Running);
}

} // namespace waste::interpreter
