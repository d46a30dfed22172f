/* Only a kernel of the program's own device code can call through its function pointers. So the
 * file that sets a callback of cuFFT also gives the library such a kernel. */
#ifndef WASTE_FFT_CALLBACKS_H
#define WASTE_FFT_CALLBACKS_H

namespace __waste {

/* Moves each element between the program's data and the library's copy, which has the same layout.
 */
struct FftMove {
  cufftXtCallbackType type;
  void *callback; /* Null for a plain load or store. */
  void *info, *data, *copy;
  size_t count, sizes[4], strides[4];
};

#ifdef __CUDACC__
template <class T> __device__ void moveFftElement(const FftMove &move, size_t at) {
  T *data = static_cast<T *>(move.data), &own = static_cast<T *>(move.copy)[at];
  if (move.type < CUFFT_CB_ST_COMPLEX)
    own = move.callback ? reinterpret_cast<T (*)(void *, size_t, void *, void *)>(move.callback)(
                              data, at, move.info, nullptr)
                        : data[at];
  else if (move.callback)
    reinterpret_cast<void (*)(void *, size_t, T, void *, void *)>(move.callback)(
        data, at, own, move.info, nullptr);
  else
    data[at] = own;
}

template <int> __global__ void callFftCallback(FftMove move) {
  size_t rest = size_t(blockIdx.x) * blockDim.x + threadIdx.x, at = 0;
  if (rest >= move.count)
    return;
  for (int axis = 4; axis-- > 0; rest /= move.sizes[axis])
    at += rest % move.sizes[axis] * move.strides[axis];
  switch (move.type % CUFFT_CB_ST_COMPLEX) {
  case CUFFT_CB_LD_COMPLEX:
    return moveFftElement<cufftComplex>(move, at);
  case CUFFT_CB_LD_COMPLEX_DOUBLE:
    return moveFftElement<cufftDoubleComplex>(move, at);
  case CUFFT_CB_LD_REAL:
    return moveFftElement<cufftReal>(move, at);
  default:
    return moveFftElement<cufftDoubleReal>(move, at);
  }
}

#define cufftXtSetCallback(...)                                                                    \
  cufftXtSetCallbackAndKernel(__VA_ARGS__,                                                         \
                              reinterpret_cast<const void *>(__waste::callFftCallback<0>))
#endif

} // namespace __waste

#endif
