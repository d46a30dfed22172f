// FFTW, called directly, with a plan that it has measured.
#include "fft.h"

#include <fftw3.h>
#include <omp.h>

int main() {
  bench::Array<float> in = signals(), out(in.size());
  fftwf_init_threads();
  fftwf_plan_with_nthreads(omp_get_max_threads());
  fftwf_plan plan =
      fftwf_plan_many_dft(1, &length, batch, reinterpret_cast<fftwf_complex *>(in.data()), nullptr,
                          1, length, reinterpret_cast<fftwf_complex *>(out.data()), nullptr, 1,
                          length, FFTW_FORWARD, FFTW_MEASURE);
  std::copy_n(signals().data(), in.size(), in.data());
  bench::report("fft", bench::best_ms([&] { fftwf_execute(plan); }), out);
}
