# A pattern for the names of NVIDIA's libraries, as -l takes them. The compiler and the toolchain
# file let a build have one only from our own toolkit. CMake's patterns may have only nine groups.
string(JOIN "|" names
  cublas cublasLt cublasmp cuda cudadevrt cudart cudnn "cudnn_[a-z_]+" cudss cufft cufftMp cufftw
  cufile cufile_rdma culibos cupti curand cusolver "cusolverM[gp]" cusparse cusparseLt cutensor
  cutensorMg nccl "npp(c|s|ial|icc|icom|idei|if|ig|im|ist|isu|itc)" nvblas nvcuvid nvfatbin nvgraph
  nvidia-ml "nvinfer[a-z_]*" nvJitLink nvjpeg nvjpeg2k nvptxcompiler nvrtc "nvshmem[a-z_]*" nvToolsExt)
set(WASTE_NVIDIA_LIBRARIES "(${names})(_static|emu)?")
