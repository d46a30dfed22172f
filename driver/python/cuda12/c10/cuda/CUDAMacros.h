// An extension of a PyTorch for CUDA 11 or 12 finds this ahead of PyTorch's own. It comes before
// at::cuda::getDeviceProperties, whose result is laid out as it was then.
#include <waste/cuda12/properties.h>

#include_next <c10/cuda/CUDAMacros.h>
