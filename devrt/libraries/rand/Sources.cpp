// On a GPU many threads fill the output together, each from a subsequence of its own:
//
//   XORWOW, MRG32k3a   threads take turns, with one number each, or a pair of normal ones
//   Philox             threads take turns, with four numbers each
//   Sobol              each dimension fills a share of the output
#include "devrt/libraries/rand/Sources.h"

#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/rand/Directions.h"
#include "devrt/libraries/rand/PoissonTable.h"
#include "headers/curand_kernel.h"

#include <algorithm>
#include <random>

namespace waste::libraries::rand {
namespace {

constexpr unsigned FewThreads = 4096, MrgThreads = 81920, PhiloxThreads = 65536;

/// Below this many results, a parallel region costs more than it saves.
constexpr size_t LeastParallelCount = 1 << 15;

// Each of these makes a function that draws from a state. It gives a number, or a pair of them.

template <class Word> auto drawer(Bits<Word> /*Wanted*/) {
  return [](auto *State) { return static_cast<Word>(curand(State)); };
}

auto drawer(Uniform<float> /*Wanted*/) {
  return [](auto *State) { return curand_uniform(State); };
}

auto drawer(Uniform<double> /*Wanted*/) {
  return [](auto *State) { return curand_uniform_double(State); };
}

auto drawer(Poisson Wanted) {
  return [Table = PoissonTable(Wanted.Mean)](auto *State) {
    return Table.at(curand_uniform_double(State));
  };
}

template <class Real> auto drawer(Normal<Real> Wanted) {
  auto Shape = [=](Real Standard) {
    const Real Shifted = Wanted.Mean + Wanted.Deviation * Standard;
    return Wanted.IsLogarithmic ? std::exp(Shifted) : Shifted;
  };
  return [=](auto *State) {
    auto ShapeBoth = [&](auto Pair) { return std::array{Shape(Pair.x), Shape(Pair.y)}; };
    if constexpr (requires { State->direction_vectors; })
      return Shape(__waste::normalAt<Real>(curand(State)));
    else if constexpr (std::is_same_v<Real, float>)
      return ShapeBoth(curand_normal2(State));
    else
      return ShapeBoth(curand_normal2_double(State));
  };
}

/// Order::fill(Results, Draw) decides which state each result is drawn from.
template <class Order> class OrderedSource final : public Source {
public:
  explicit OrderedSource(Order Threads) : Threads(std::move(Threads)) {}

  void fill(const Distribution &Wanted, void *Output, size_t Count) override {
    std::visit(
        [&](auto Kind) { fillWith<typename decltype(Kind)::Number>(drawer(Kind), Output, Count); },
        Wanted);
  }

private:
  template <class Number, class Drawer>
  void fillWith(const Drawer &Draw, void *Output, size_t Count) {
    using Result = std::invoke_result_t<Drawer, typename Order::State *>;
    Threads.fill(std::span(static_cast<Result *>(Output), Count * sizeof(Number) / sizeof(Result)),
                 Draw);
    if constexpr (!std::is_same_v<Result, Number>) {
      if (Count % 2 != 0) {
        Result Last;
        Threads.fill(std::span(&Last, 1), Draw);
        static_cast<Number *>(Output)[Count - 1] = Last[0];
      }
    }
  }

  Order Threads;
};

template <class ThreadState> class Turns {
public:
  using State = ThreadState;

  Turns(std::vector<State> States, size_t Next) : States(std::move(States)), Next(Next) {}

  template <class Result, class Drawer> void fill(std::span<Result> Results, const Drawer &Draw) {
    const size_t Threads = States.size();
#pragma omp parallel num_threads(threadCount()) if (Results.size() >= LeastParallelCount)
    for (size_t Round = 0; Round < Results.size(); Round += Threads) {
      // A static schedule gives each state to the same worker in every round.
#pragma omp for schedule(static) nowait
      for (size_t Turn = 0; Turn < Threads; ++Turn)
        if (Round + Turn < Results.size())
          Results[Round + Turn] =
              Draw(&States[Next + Turn - (Next + Turn < Threads ? 0 : Threads)]);
    }
    Next = (Next + Results.size()) % Threads;
  }

private:
  std::vector<State> States;
  size_t Next;
};

template <class State, class Jump>
Turns<State> takeTurns(const Settings &Chosen, unsigned Threads, Jump ToNextSubsequence) {
  std::vector<State> States(Threads);
  State Walker;
  curand_init(Chosen.Seed, 0, Chosen.Offset / Threads, &Walker);
  const size_t Next = Chosen.Offset % Threads;
  for (size_t Thread = 0; Thread < Threads; ++Thread) {
    States[Thread] = Walker;
    if (Thread < Next)
      curand(&States[Thread]);
    ToNextSubsequence(&Walker);
  }
  return {std::move(States), Next};
}

/// Philox needs no state for each thread, since any block can be computed by itself.
class PhiloxTurns {
public:
  using State = PhiloxTurns;

  PhiloxTurns(uint2 Key, uint64_t Offset) : Key(Key), Position(Offset) {}

  template <class Result, class Drawer> void fill(std::span<Result> Results, const Drawer &Draw) {
    constexpr bool IsDouble =
        std::is_same_v<Result, double> || std::is_same_v<Result, std::array<double, 2>>;
    setTurn(IsDouble ? 2 : 1);
    encrypt();
    for (Result &Each : Results)
      Each = Draw(this);
  }

  friend unsigned curand(PhiloxTurns *Words) {
    const unsigned Word = __waste::wordOf(Words->Block, Words->Position % 4);
    if (++Words->Position % 4 == 0)
      Words->encrypt();
    return Word;
  }

private:
  uint64_t roundsDone() const { return Position / 4 / BlocksInTurn / PhiloxThreads; }

  /// A change of precision starts a new round, so that no word is used twice.
  void setTurn(unsigned Blocks) {
    if (BlocksInTurn == 0) {
      Position *= Blocks;
    } else if (BlocksInTurn != Blocks) {
      FirstCount += (roundsDone() + 1) * BlocksInTurn;
      Position = 0;
    }
    BlocksInTurn = Blocks;
  }

  void encrypt() {
    const uint64_t Count = FirstCount + roundsDone() * BlocksInTurn + Position / 4 % BlocksInTurn;
    const auto Thread = static_cast<unsigned>(Position / 4 / BlocksInTurn % PhiloxThreads);
    Block = curand_Philox4x32_10(
        {static_cast<unsigned>(Count), static_cast<unsigned>(Count >> 32), Thread, 0}, Key);
  }

  uint2 Key;
  uint64_t Position; ///< In words.
  uint64_t FirstCount = 0;
  unsigned BlocksInTurn = 0;
  uint4 Block{};
};

/// Stands in for both of the GPU's twisters, whose parameters and order we do not have.
struct Twister {
  using State = Twister;

  template <class Result, class Drawer> void fill(std::span<Result> Results, const Drawer &Draw) {
    for (Result &Each : Results)
      Each = Draw(this);
  }

  friend unsigned curand(Twister *Words) { return Words->Engine(); }

  std::mt19937 Engine;
};

template <class SobolState> class Dimensions {
public:
  using State = SobolState;

  Dimensions(const Settings &Chosen, bool IsScrambled) : States(Chosen.Dimensions) {
    using Word = State::Word;
    auto HighBits = [](unsigned long long Wide) {
      return static_cast<Word>(Wide >> (64 - State::bits));
    };
    const std::vector<Directions> All = makeDirections(Chosen.Dimensions, IsScrambled);
    for (unsigned Dimension = 0; Dimension < Chosen.Dimensions; ++Dimension) {
      std::array<Word, 64> Vectors{};
      std::ranges::transform(All[Dimension], Vectors.begin(), HighBits);
      States[Dimension].start(Vectors.data(),
                              IsScrambled ? HighBits(scramblingConstant(Dimension)) : 0,
                              static_cast<Word>(Chosen.Offset));
    }
  }

  template <class Result, class Drawer> void fill(std::span<Result> Results, const Drawer &Draw) {
    const size_t Share = Results.size() / States.size();
#pragma omp parallel for num_threads(threadCount()) if (Results.size() >= LeastParallelCount)
    for (size_t Dimension = 0; Dimension < States.size(); ++Dimension)
      for (Result &Each : Results.subspan(Dimension * Share, Share))
        Each = Draw(&States[Dimension]);
  }

private:
  std::vector<State> States;
};

template <class Order> std::unique_ptr<Source> inOrder(Order Threads) {
  return std::make_unique<OrderedSource<Order>>(std::move(Threads));
}

} // namespace

std::unique_ptr<Source> makeSource(const Settings &Chosen) {
  const uint2 SeedWords = {static_cast<unsigned>(Chosen.Seed),
                           static_cast<unsigned>(Chosen.Seed >> 32)};
  switch (Chosen.Type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
    return inOrder(takeTurns<curandStateXORWOW_t>(Chosen, FewThreads, [](auto *State) {
      __waste::XorshiftJump::subsequence().applyTo(State->v);
    }));
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return inOrder(takeTurns<curandStateMRG32k3a_t>(
        Chosen, Chosen.Ordering == CURAND_ORDERING_PSEUDO_LEGACY ? FewThreads : MrgThreads,
        [](auto *State) { skipahead_subsequence(1, State); }));
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return inOrder(PhiloxTurns(SeedWords, Chosen.Offset));
  case CURAND_RNG_PSEUDO_MTGP32:
  case CURAND_RNG_PSEUDO_MT19937:
    return inOrder(Twister{std::mt19937(SeedWords.x ^ SeedWords.y)});
  default:
    const bool IsScrambled = Chosen.Type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 ||
                             Chosen.Type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    return Chosen.has64Bits() ? inOrder(Dimensions<curandStateSobol64_t>(Chosen, IsScrambled))
                              : inOrder(Dimensions<curandStateSobol32_t>(Chosen, IsScrambled));
  }
}

} // namespace waste::libraries::rand
