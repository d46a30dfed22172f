// The release of nvcc that wastecc stands in for.
#pragma once

#include <string>
#include <vector>

namespace waste {

constexpr unsigned CudaMajor = 13, CudaMinor = 0, CudaBuild = 88;

/// The -D flags with which nvcc introduces itself to any source.
inline std::vector<std::string> identityMacros() {
  return {"-D__NVCC__",
          "-D__CUDACC_VER_MAJOR__=" + std::to_string(CudaMajor),
          "-D__CUDACC_VER_MINOR__=" + std::to_string(CudaMinor),
          "-D__CUDACC_VER_BUILD__=" + std::to_string(CudaBuild),
          "-D__CUDA_API_VER_MAJOR__=" + std::to_string(CudaMajor),
          "-D__CUDA_API_VER_MINOR__=" + std::to_string(CudaMinor)};
}

} // namespace waste
