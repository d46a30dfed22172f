// KISS FFT is fast, and safe from many threads, only for lengths whose factors are 2, 3 and 5.
// Bluestein's identity 2jk = j^2 + k^2 - (k - j)^2 turns any other length into a convolution with a
// chirp, which may be padded to such a length.
#include "devrt/libraries/fft/LineTransform.h"

#include <algorithm>
#include <numbers>

namespace waste::libraries::fft {
namespace {

bool hasOnlySmallFactors(size_t Length) {
  for (const size_t Factor : {2, 3, 5})
    while (Length % Factor == 0)
      Length /= Factor;
  return Length == 1;
}

size_t pad(size_t Length) {
  size_t Padded = hasOnlySmallFactors(Length) ? Length : 2 * Length - 1;
  while (!hasOnlySmallFactors(Padded))
    ++Padded;
  return Padded;
}

} // namespace

LineTransform::LineTransform(size_t Length) : Length(Length), PaddedLength(pad(Length)) {
  // Eigen counts eighths of a turn in an int.
  if (PaddedLength > std::numeric_limits<int>::max() / 4)
    throw std::bad_alloc();
  Forward.make_twiddles(static_cast<int>(PaddedLength), /*inverse=*/false);
  Forward.factorize(static_cast<int>(PaddedLength));
  if (PaddedLength == Length)
    return;
  std::vector<Complex> Response(PaddedLength);
  for (size_t Index = 0; Index < Length; ++Index) {
    const auto HalfTurns = static_cast<double>(static_cast<__uint128_t>(Index) * Index %
                                               (2 * static_cast<__uint128_t>(Length)));
    Chirp.push_back(std::polar(1.0, -std::numbers::pi * HalfTurns / static_cast<double>(Length)));
    Response[Index] = std::conj(Chirp.back()) / static_cast<double>(PaddedLength);
    Response[(PaddedLength - Index) % PaddedLength] = Response[Index];
  }
  Filter.resize(PaddedLength);
  transform(Response.data(), Filter.data());
}

/// Leaves the conjugate of the convolution, as the forward transform serves for the inverse.
void LineTransform::convolve(Complex *Padded, Complex *Spectrum) const {
  transform(Padded, Spectrum);
  for (size_t Index = 0; Index < PaddedLength; ++Index)
    Spectrum[Index] = std::conj(Spectrum[Index] * Filter[Index]);
  transform(Spectrum, Padded);
}

void LineTransform::apply(Complex *Line, bool IsInverse, std::vector<Complex> &Scratch) const {
  if (Length == 1)
    return;
  if (Chirp.empty()) {
    Scratch.assign(Line, Line + Length);
    transform(Scratch.data(), Line);
  } else {
    Scratch.assign(2 * PaddedLength, 0);
    std::transform(Line, Line + Length, Chirp.begin(), Scratch.begin(), std::multiplies());
    convolve(Scratch.data(), &Scratch[PaddedLength]);
    for (size_t Index = 0; Index < Length; ++Index)
      Line[Index] = std::conj(Scratch[Index]) * Chirp[Index];
  }
  // The inverse has the same numbers at the negated frequencies.
  if (IsInverse)
    std::reverse(Line + 1, Line + Length);
}

} // namespace waste::libraries::fft
