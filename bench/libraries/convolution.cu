// cudnnConvolutionForward.
#include "convolution.h"
#include "cuda_host.h"

#include <cudnn.h>

int main() {
  const bench::DeviceArray<float> x(images()), w(filters()), y(images());
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t image;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t layer;
  cudnnCreate(&handle);
  cudnnCreateTensorDescriptor(&image);
  cudnnCreateFilterDescriptor(&filter);
  cudnnCreateConvolutionDescriptor(&layer);
  cudnnSetTensor4dDescriptor(image, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, batch, channels, edge,
                             edge);
  cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC, channels, channels, 3, 3);
  cudnnSetConvolution2dDescriptor(layer, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                  CUDNN_DATA_FLOAT);
  const float one = 1, zero = 0;
  const double ms = bench::best_ms([&] {
    cudnnConvolutionForward(handle, &one, image, x.get(), filter, w.get(), layer,
                            CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &zero, image,
                            y.get());
    bench::synchronize();
  });
  bench::report("convolution", ms, y.download());
}
