// Each dimension but the first has a primitive polynomial over GF(2), in rising order. It extends a
// few odd initial numbers to all 64 by a recurrence. Joe and Kuo searched for good initial numbers,
// and Boost has theirs for 3667 dimensions. Beyond those we take random ones, which are valid too.
#include "devrt/libraries/rand/Directions.h"

#include "headers/waste/random/philox.h"

#include <boost/random/detail/sobol_table.hpp>

#include <bit>
#include <cstdint>

namespace waste::libraries::rand {
namespace {

using Published = boost::random::detail::qrng_tables::sobol;
using Word = unsigned long long;

enum class Purpose : uint8_t { InitialNumber, Matrix, Constant };

Word randomWord(Purpose For, unsigned Dimension, unsigned Index = 0) {
  const uint4 Block = curand_Philox4x32_10({Dimension, Index, static_cast<unsigned>(For), 0}, {});
  return __waste::joinWords(Block.x, Block.y);
}

unsigned degreeOf(unsigned Polynomial) { return std::bit_width(Polynomial) - 1; }

unsigned powerOfX(unsigned Exponent, unsigned Modulus) {
  const unsigned Degree = degreeOf(Modulus);
  auto TimesX = [&](unsigned P) { return P << 1 ^ (P >> (Degree - 1) ? Modulus : 0); };
  unsigned Power = 1;
  for (unsigned Bit = std::bit_floor(Exponent); Bit != 0; Bit /= 2) {
    unsigned Square = 0;
    for (unsigned Term = Degree; Term-- > 0;)
      Square = TimesX(Square) ^ (Power >> Term & 1) * Power;
    Power = Exponent & Bit ? TimesX(Square) : Square;
  }
  return Power;
}

/// Whether the powers of x run through every polynomial of lower degree but 0.
bool isPrimitive(unsigned Polynomial) {
  const unsigned Order = (1U << degreeOf(Polynomial)) - 1;
  if (std::popcount(Polynomial) % 2 == 0 || powerOfX(Order, Polynomial) != 1)
    return false;
  for (unsigned Factor = 3; Factor * Factor <= Order; Factor += 2)
    if (Order % Factor == 0 &&
        (powerOfX(Factor, Polynomial) == 1 || powerOfX(Order / Factor, Polynomial) == 1))
      return false;
  return true;
}

unsigned nextPrimitive(unsigned Polynomial) {
  do
    Polynomial += 2;
  while (!isPrimitive(Polynomial));
  return Polynomial;
}

Directions directionsOf(unsigned Dimension, unsigned Polynomial) {
  const unsigned Degree = Dimension == 0 ? 64 : degreeOf(Polynomial);
  Directions Vectors{};
  for (unsigned Index = 0; Index < Degree; ++Index) {
    Word Initial = 1;
    if (Dimension >= Published::max_dimension)
      Initial |= randomWord(Purpose::InitialNumber, Dimension, Index);
    else if (Dimension != 0)
      Initial = Published::minit(Dimension - 1, Index);
    Vectors[Index] = Initial << (63 - Index);
  }
  for (unsigned Index = Degree; Index < 64; ++Index) {
    Vectors[Index] = Vectors[Index - Degree] >> Degree;
    for (unsigned Back = 1; Back <= Degree; ++Back)
      Vectors[Index] ^= Vectors[Index - Back] * (Polynomial >> (Degree - Back) & 1);
  }
  return Vectors;
}

/// Matousek's linear scrambling: each binary digit also flips a random set of the later ones.
void scramble(Directions &Vectors, unsigned Dimension) {
  Directions Scrambled = Vectors;
  for (unsigned Digit = 1; Digit < 64; ++Digit) {
    const Word Flipped = randomWord(Purpose::Matrix, Dimension, Digit) >> (64 - Digit);
    for (unsigned Index = 0; Index < 64; ++Index)
      Scrambled[Index] ^= Flipped & -(Vectors[Index] >> Digit & 1);
  }
  Vectors = Scrambled;
}

} // namespace

std::vector<Directions> makeDirections(unsigned Count, bool IsScrambled) {
  std::vector<Directions> All;
  unsigned Polynomial = 1;
  for (unsigned Dimension = 0; Dimension < Count; ++Dimension) {
    if (Dimension >= Published::max_dimension)
      Polynomial = nextPrimitive(Polynomial);
    else if (Dimension != 0)
      Polynomial = Published::polynomial(Dimension - 1);
    All.push_back(directionsOf(Dimension, Polynomial));
    if (IsScrambled)
      scramble(All.back(), Dimension);
  }
  return All;
}

Word scramblingConstant(unsigned Dimension) { return randomWord(Purpose::Constant, Dimension); }

} // namespace waste::libraries::rand
