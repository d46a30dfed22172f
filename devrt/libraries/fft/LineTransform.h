// The discrete Fourier transform of one line of complex numbers.
#pragma once

#include <unsupported/Eigen/FFT>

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
  void transform(const Complex *From, Complex *To) const { Forward.work(0, To, From, 1, 1); }
  void convolve(Complex *Padded, Complex *Spectrum) const;

  size_t Length, PaddedLength;
  /// Eigen's KISS FFT. Eigen::FFT would make its plan at the first use, which threads cannot share.
  mutable Eigen::internal::kiss_cpx_fft<double> Forward;
  std::vector<Complex> Chirp, Filter; ///< Empty unless the line is padded.
};

} // namespace waste::libraries::fft
