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
#include <bit>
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

/// A thread's turn is four results of any type, from one block of words or, for doubles, from two.
/// So a call may start or end in the middle of a turn, or of a pair of normal numbers.
class PhiloxSource final : public Source {
public:
  PhiloxSource(uint2 Key, uint64_t Offset)
      : Key(Key), Position(Offset), Counters(PhiloxThreads, Offset / 4 / PhiloxThreads) {
    std::for_each_n(Counters.begin(), Offset / 4 % PhiloxThreads, [](uint64_t &Each) { ++Each; });
  }

  void fill(const Distribution &Wanted, void *Output, size_t Count) override {
    std::visit([&]<class Kind>(
                   Kind Of) { fillWith(drawer(Of), static_cast<Kind::Number *>(Output), Count); },
               Wanted);
  }

private:
  struct Words {
    uint2 Key;
    unsigned Thread;
    uint64_t Counter;
    unsigned Used = 0;
    uint4 Block{};

    friend unsigned curand(Words *Own) { return Own->next(); }

    unsigned next() {
      if (Used % 4 == 0) {
        Block = curand_Philox4x32_10({unsigned(Counter), unsigned(Counter >> 32), Thread, 0}, Key);
        ++Counter;
      }
      return __waste::wordOf(Block, Used++ % 4);
    }
  };

  template <class Number, class Drawer>
  void fillWith(const Drawer &Draw, Number *Output, size_t Count) {
    while (Count > 0) {
      const auto Thread = static_cast<unsigned>(Position / 4 % PhiloxThreads);
      Words Own{Key, Thread, Counters[Thread]};
      using Result = std::invoke_result_t<Drawer, Words *>;
      std::array<Result, 4 * sizeof(Number) / sizeof(Result)> Drawn;
      std::ranges::generate(Drawn, [&] { return Draw(&Own); });
      const auto Turn = std::bit_cast<std::array<Number, 4>>(Drawn);
      const size_t Taken = std::min<size_t>(4 - Position % 4, Count);
      Output = std::copy_n(Turn.begin() + Position % 4, Taken, Output);
      Count -= Taken;
      Position += Taken;
      if (Position % 4 == 0)
        Counters[Thread] = Own.Counter;
    }
  }

  uint2 Key;
  uint64_t Position;
  std::vector<uint64_t> Counters;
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
    return std::make_unique<PhiloxSource>(SeedWords, Chosen.Offset);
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
