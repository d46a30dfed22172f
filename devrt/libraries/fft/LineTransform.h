// The discrete Fourier transform of one line of complex numbers.
#pragma once

#include <kissfft/kissfft.hh>

#include <vector>

namespace waste::libraries::fft {

/// Single precision is computed in doubles too, which is as fast in scalar code.
using Complex = std::complex<double>;

class LineTransform {
public:
  explicit LineTransform(size_t Length);

  /// Transforms Line in place, without scaling. Safe from many threads, each with its own Scratch.
  void apply(Complex *Line, bool IsInverse, std::vector<Complex> &Scratch) const;

private:
  void convolve(Complex *Padded, Complex *Spectrum) const;

  size_t Length, PaddedLength;
  kissfft<double> Forward;
  std::vector<Complex> Chirp, Filter; ///< Empty unless the line is padded.
};

} // namespace waste::libraries::fft
