// cufftExecC2C.
#include "cuda_host.h"
#include "fft.h"

#include <cufft.h>

int main() {
  const bench::DeviceArray<float> in(signals()), out(size_t{2} * length * batch);
  cufftHandle plan;
  cufftPlan1d(&plan, length, CUFFT_C2C, batch);
  const double ms = bench::best_ms([&] {
    cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(in.get()),
                 reinterpret_cast<cufftComplex *>(out.get()), CUFFT_FORWARD);
    bench::synchronize();
  });
  bench::report("fft", ms, out.download());
}
