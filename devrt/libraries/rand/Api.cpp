// cuRAND's host API.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/rand/Directions.h"
#include "devrt/libraries/rand/PoissonTable.h"
#include "devrt/libraries/rand/Sources.h"
#include "headers/curand_kernel.h"

#include <algorithm>
#include <utility>

using namespace waste::libraries;
using namespace waste::libraries::rand;

namespace {

/// Queued work holds on to this, so a new seed leaves the numbers already asked for as they are.
struct Sequence {
  std::mutex Lock;
  std::unique_ptr<Source> Numbers;
};

struct Generator {
  Settings Chosen;
  bool IsOnHost;
  unsigned long long Drawn = 0; ///< How far it has come from its offset.
  cudaStream_t Stream = nullptr;
  std::shared_ptr<Sequence> Current = std::make_shared<Sequence>();

  bool isTwister() const {
    return Chosen.Type == CURAND_RNG_PSEUDO_MTGP32 || Chosen.Type == CURAND_RNG_PSEUDO_MT19937;
  }
  bool isXorwow() const { return Chosen.Type <= CURAND_RNG_PSEUDO_XORWOW; }

  curandStatus_t moveTo(unsigned long long Offset) {
    Chosen.Offset = Offset;
    Drawn = 0;
    Current = std::make_shared<Sequence>();
    return CURAND_STATUS_SUCCESS;
  }

  /// A change does not rewind. As on a GPU, Philox then counts each four of its numbers as one.
  template <class Value> curandStatus_t set(Value Settings::*Which, Value New) {
    if (std::exchange(Chosen.*Which, New) == New)
      return CURAND_STATUS_SUCCESS;
    return moveTo(Chosen.Offset + Drawn / (Chosen.Type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? 4 : 1));
  }
};

using Generators = Handles<curandGenerator_t, Generator>;

template <class Function> curandStatus_t with(curandGenerator_t Handle, Function Body) {
  const std::shared_ptr<Generator> Found = Generators::find(Handle);
  return Found ? Body(*Found) : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t inRange(bool Holds) {
  return Holds ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t create(curandGenerator_t *Handle, curandRngType_t Type, bool IsOnHost) {
  constexpr std::array Pseudo = {CURAND_RNG_PSEUDO_DEFAULT,  CURAND_RNG_PSEUDO_XORWOW,
                                 CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
                                 CURAND_RNG_PSEUDO_MT19937,  CURAND_RNG_PSEUDO_PHILOX4_32_10};
  const bool IsQuasi =
      Type >= CURAND_RNG_QUASI_DEFAULT && Type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  if (!IsQuasi && std::ranges::count(Pseudo, Type) == 0)
    return CURAND_STATUS_TYPE_ERROR;
  if (!Handle)
    return CURAND_STATUS_NOT_INITIALIZED;
  const Settings Chosen{Type,
                        IsQuasi ? CURAND_ORDERING_QUASI_DEFAULT : CURAND_ORDERING_PSEUDO_DEFAULT};
  if (Type == CURAND_RNG_PSEUDO_MTGP32 || Type == CURAND_RNG_PSEUDO_MT19937 ||
      Type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || Type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
    LibraryCall(IsOnHost ? "curandCreateGeneratorHost" : "curandCreateGenerator", nullptr)
        .warnOfArgument("a Mersenne Twister or scrambled Sobol, whose numbers are not a GPU's");
  *Handle = Generators::add(std::make_shared<Generator>(Generator{Chosen, IsOnHost}));
  return CURAND_STATUS_SUCCESS;
}

bool isPoissonMean(double Mean) { return Mean > 0 && Mean <= INT32_MAX; }

/// How many results move the offset on by one.
template <class Kind> unsigned resultsInTurn(const Settings &Chosen) {
  const bool NeedsPairs = std::is_same_v<Kind, Normal<typename Kind::Number>> &&
                          !Chosen.isQuasi() && Chosen.Type != CURAND_RNG_PSEUDO_PHILOX4_32_10;
  return NeedsPairs ? 2 : Chosen.Dimensions;
}

template <class Kind> curandStatus_t check(const Settings &Chosen, Kind Wanted, size_t Count) {
  using Number = Kind::Number;
  if (std::is_same_v<Kind, Bits<Number>> && Chosen.has64Bits() != (sizeof(Number) == 8))
    return CURAND_STATUS_TYPE_ERROR;
  if (Count % resultsInTurn<Kind>(Chosen) != 0)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if constexpr (std::is_same_v<Kind, Poisson>)
    return inRange(isPoissonMean(Wanted.Mean));
  return CURAND_STATUS_SUCCESS;
}

template <class Kind>
curandStatus_t generate(const char *Routine, curandGenerator_t Handle,
                        typename Kind::Number *Output, size_t Count, Kind Wanted) {
  return with(Handle, [&](Generator &From) {
    if (const curandStatus_t Problem =
            Count != 0 ? check(From.Chosen, Wanted, Count) : CURAND_STATUS_SUCCESS)
      return Problem;
    auto Fill = [=, Chosen = From.Chosen, Current = From.Current](void *Memory) {
      const std::lock_guard Guard(Current->Lock);
      if (!Current->Numbers)
        Current->Numbers = makeSource(Chosen);
      Current->Numbers->fill(Wanted, Memory, Count);
    };
    From.Drawn += Count / resultsInTurn<Kind>(From.Chosen);
    if (From.IsOnHost) {
      computeAsOnGpu([&] { Fill(Output); });
      return CURAND_STATUS_SUCCESS;
    }
    LibraryCall Call(Routine, From.Stream);
    void *Memory = Call.operand("output", Output, Count, Use::Write);
    return Call.submit([=] { Fill(Memory); }) ? CURAND_STATUS_SUCCESS
                                              : CURAND_STATUS_LAUNCH_FAILURE;
  });
}

template <class Word> Word highBits(unsigned long long Wide) {
  return static_cast<Word>(Wide >> (64 - 8 * sizeof(Word)));
}

// The tables that programs are given last for as long as the process.

template <class Word, bool IsScrambled> auto *directionTable() {
  static auto *const Table = [] {
    auto *Rows = new Word[MostDimensions][8 * sizeof(Word)];
    auto *Row = Rows;
    for (const Directions &Vectors : makeDirections(MostDimensions, IsScrambled))
      std::transform(Vectors.begin(), Vectors.begin() + std::size(*Rows), *Row++, highBits<Word>);
    return Rows;
  }();
  return Table;
}

template <class Word> curandStatus_t giveConstants(Word **Constants) {
  static Word *const Table = [] {
    auto *Words = new Word[MostDimensions];
    for (unsigned Dimension = 0; Dimension < MostDimensions; ++Dimension)
      Words[Dimension] = highBits<Word>(scramblingConstant(Dimension));
    return Words;
  }();
  if (Constants)
    *Constants = Table;
  return inRange(Constants != nullptr);
}

/// Each scrambled set is numbered after its plain one.
template <class Word, size_t Width>
curandStatus_t giveDirections(Word (**Vectors)[Width], int Set, int Plain) {
  if (!Vectors || (Set != Plain && Set != Plain + 1))
    return CURAND_STATUS_OUT_OF_RANGE;
  *Vectors = Set == Plain ? directionTable<Word, false>() : directionTable<Word, true>();
  return CURAND_STATUS_SUCCESS;
}

} // namespace

curandStatus_t curandGetVersion(int *Version) {
  if (Version)
    *Version = CURAND_VERSION;
  return inRange(Version != nullptr);
}

curandStatus_t curandGetProperty(libraryPropertyType Type, int *Value) {
  return inRange(
      giveVersionPart(Type, Value, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH));
}

curandStatus_t curandCreateGenerator(curandGenerator_t *Handle, curandRngType_t Type) {
  return create(Handle, Type, /*IsOnHost=*/false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *Handle, curandRngType_t Type) {
  return create(Handle, Type, /*IsOnHost=*/true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t Handle) {
  return Generators::remove(Handle) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandSetStream(curandGenerator_t Handle, cudaStream_t Stream) {
  return with(Handle, [&](Generator &G) {
    G.Stream = Stream;
    return CURAND_STATUS_SUCCESS;
  });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t Handle,
                                                  unsigned long long Seed) {
  return with(Handle, [&](Generator &G) {
    return G.Chosen.isQuasi() ? CURAND_STATUS_TYPE_ERROR : G.set(&Settings::Seed, Seed);
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t Handle, unsigned long long Offset) {
  return with(Handle, [&](Generator &G) {
    return G.isTwister() ? CURAND_STATUS_TYPE_ERROR : G.moveTo(Offset);
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t Handle, curandOrdering_t Order) {
  return with(Handle, [&](Generator &G) {
    const bool SuitsPseudo = Order >= CURAND_ORDERING_PSEUDO_BEST &&
                             Order <= CURAND_ORDERING_PSEUDO_DYNAMIC &&
                             (Order != CURAND_ORDERING_PSEUDO_SEEDED || G.isXorwow());
    const bool Suits = G.Chosen.isQuasi() ? Order == CURAND_ORDERING_QUASI_DEFAULT : SuitsPseudo;
    return Suits ? G.set(&Settings::Ordering, Order) : CURAND_STATUS_OUT_OF_RANGE;
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t Handle, unsigned Count) {
  return with(Handle, [&](Generator &G) {
    if (!G.Chosen.isQuasi())
      return CURAND_STATUS_TYPE_ERROR;
    return Count == 0 || Count > MostDimensions ? CURAND_STATUS_OUT_OF_RANGE
                                                : G.set(&Settings::Dimensions, Count);
  });
}

/// The states are made with the first numbers.
curandStatus_t curandGenerateSeeds(curandGenerator_t Handle) {
  return with(Handle, [](Generator &) { return CURAND_STATUS_SUCCESS; });
}

curandStatus_t curandGenerate(curandGenerator_t Handle, unsigned *Output, size_t Count) {
  return generate(__func__, Handle, Output, Count, Bits<unsigned>{});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t Handle, unsigned long long *Output,
                                      size_t Count) {
  return generate(__func__, Handle, Output, Count, Bits<unsigned long long>{});
}

curandStatus_t curandGenerateUniform(curandGenerator_t Handle, float *Output, size_t Count) {
  return generate(__func__, Handle, Output, Count, Uniform<float>{});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t Handle, double *Output, size_t Count) {
  return generate(__func__, Handle, Output, Count, Uniform<double>{});
}

curandStatus_t curandGenerateNormal(curandGenerator_t Handle, float *Output, size_t Count,
                                    float Mean, float Deviation) {
  return generate(__func__, Handle, Output, Count, Normal<float>{Mean, Deviation, false});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t Handle, double *Output, size_t Count,
                                          double Mean, double Deviation) {
  return generate(__func__, Handle, Output, Count, Normal<double>{Mean, Deviation, false});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t Handle, float *Output, size_t Count,
                                       float Mean, float Deviation) {
  return generate(__func__, Handle, Output, Count, Normal<float>{Mean, Deviation, true});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t Handle, double *Output, size_t Count,
                                             double Mean, double Deviation) {
  return generate(__func__, Handle, Output, Count, Normal<double>{Mean, Deviation, true});
}

curandStatus_t curandGeneratePoisson(curandGenerator_t Handle, unsigned *Output, size_t Count,
                                     double Mean) {
  return generate(__func__, Handle, Output, Count, Poisson{Mean});
}

curandStatus_t curandCreatePoissonDistribution(double Mean, curandDiscreteDistribution_t *Result) {
  if (!Result)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!isPoissonMean(Mean))
    return CURAND_STATUS_OUT_OF_RANGE;
  const PoissonTable Table(Mean);
  const curandDiscreteDistribution_st Head{Table.First, static_cast<unsigned>(Table.Totals.size())};
  const size_t Bytes = Head.count * sizeof(double);
  if (cudaMalloc(Result, sizeof Head + Bytes) != cudaSuccess)
    return CURAND_STATUS_ALLOCATION_FAILED;
  cudaMemcpy(*Result, &Head, sizeof Head, cudaMemcpyHostToDevice);
  cudaMemcpy(*Result + 1, Table.Totals.data(), Bytes, cudaMemcpyHostToDevice);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t Table) {
  return Table && cudaFree(Table) == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                 : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return giveDirections(Vectors, Set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return giveDirections(Vectors, Set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

curandStatus_t curandGetScrambleConstants32(unsigned **Constants) {
  return giveConstants(Constants);
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **Constants) {
  return giveConstants(Constants);
}
