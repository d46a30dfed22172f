// Options reach the source as the macros that nvcc defines.

// DEFINE: %{show} = %wastecc -E %s
// RUN: %{show} | FileCheck %s -DARCH=750 -DLIST=750
// RUN: %{show} -arch=sm_60 | FileCheck %s -DARCH=600 -DLIST=600
// RUN: %{show} -arch native | FileCheck %s -DARCH=900 -DLIST=900
// RUN: %{show} -arch=compute_13 -code=sm_13,sm_20 | FileCheck %s -DARCH=130 -DLIST=130
// RUN: %{show} -arch=all-major | FileCheck %s -DARCH=900 -DLIST=750,800,900,1000,1100,1200
// Of several, the newest that an H100 runs is compiled, or else the oldest.
// RUN: %{show} -gencode 'arch=compute_100,code=[sm_100,compute_100]' -gencode code=sm_86,arch=compute_80 | FileCheck %s -DARCH=800 -DLIST=800,1000
// RUN: %{show} -gencode arch=compute_120,code=sm_120 -arch=sm_100a | FileCheck %s -DARCH=1000 -DLIST=1000,1200

// CHECK:     {{^}}version 13 0 88
// CHECK:     {{^}}architectures [[ARCH]] of [[LIST]]{{$}}
// CHECK-NOT: {{^}}with_
version __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__
architectures __CUDA_ARCH__ of __CUDA_ARCH_LIST__

// RUN: %{show} -deviceemu -rdc=true -G --expt-extended-lambda --expt-relaxed-constexpr --default-stream per-thread | grep with_options
#if defined(__DEVICE_EMULATION__) && defined(__CUDACC_RDC__) && defined(__CUDACC_DEBUG__) && \
    defined(__CUDACC_EXTENDED_LAMBDA__) && defined(__CUDACC_RELAXED_CONSTEXPR__) && \
    defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
with_options
#endif

// RUN: %{show} -arch=sm_90a | grep with_chip_features
#if __CUDA_ARCH_SPECIFIC__ == 900 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL)
with_chip_features
#endif

// RUN: %{show} -x c++ | FileCheck %s --check-prefix=HOST
// HOST: {{^}}version 13 0 88
// HOST: {{^}}architectures __CUDA_ARCH__
