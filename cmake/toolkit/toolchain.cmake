# Builds a CUDA project with wastecc: cmake -DCMAKE_TOOLCHAIN_FILE=.../share/wastecc/toolchain.cmake
#
# CMAKE_SYSTEM_NAME stays unset, because what is built runs on this machine.

get_filename_component(WASTECC_ROOT "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(WASTECC_ROOT "${WASTECC_ROOT}/../../.." ABSOLUTE)

# enable_language(CUDA), find_package(CUDAToolkit) and find_package(CUDA) each have their own way
# to find a toolkit.
set(CMAKE_CUDA_COMPILER "${WASTECC_ROOT}/bin/nvcc" CACHE FILEPATH "The CUDA compiler")
set(CUDAToolkit_ROOT "${WASTECC_ROOT}" CACHE PATH "The CUDA toolkit")
set(CUDA_TOOLKIT_ROOT_DIR "${WASTECC_ROOT}" CACHE PATH "The CUDA toolkit")

# What that toolkit lacks they go on to seek where these lead, which may be NVIDIA's.
foreach(wastecc_variable CUDA_PATH CUDA_BIN_PATH CUDA_INC_PATH CUDA_LIB_PATH CUDA_NVCC_EXECUTABLE
                         CUDA_TOOLKIT_ROOT CUDAToolkit_ROOT NVTOOLSEXT_PATH)
  unset(ENV{${wastecc_variable}})
endforeach()

# find_package(OpenMP) would otherwise bring a second OpenMP runtime into the program.
set(OpenMP_gomp_LIBRARY "${WASTECC_ROOT}/lib64/libgomp.so" CACHE FILEPATH "The OpenMP runtime")

# FindCUDA refuses CUDA_BUILD_EMULATION for any toolkit newer than 3.0. Hide the option from the
# moment that it learns the version until the moment that it has passed that test.
function(wastecc_hide_emulation variable access)
  if(access STREQUAL "MODIFIED_ACCESS" AND CUDA_BUILD_EMULATION)
    set(CUDA_BUILD_EMULATION OFF PARENT_SCOPE)
    set(WASTECC_EMULATION_HIDDEN ON PARENT_SCOPE)
  endif()
endfunction()

function(wastecc_restore_emulation variable access)
  if(access STREQUAL "MODIFIED_ACCESS" AND WASTECC_EMULATION_HIDDEN)
    set(CUDA_BUILD_EMULATION ON PARENT_SCOPE)
    set(WASTECC_EMULATION_HIDDEN OFF PARENT_SCOPE)
    set(CUDA_cublasemu_LIBRARY "${CUDA_cublas_LIBRARY}" PARENT_SCOPE)
    set(CUDA_cufftemu_LIBRARY "${CUDA_cufft_LIBRARY}" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(CUDA_VERSION_STRING wastecc_hide_emulation)
variable_watch(CUDA_CUBLAS_LIBRARIES wastecc_restore_emulation)

# One CUDA:: target that does not exist would keep a whole project from generating. Those that we lack
# are defined after the project's last line, so that if(TARGET) has told it the truth, and only what
# links one of them fails, with its name.
function(wastecc_define_missing_libraries)
  foreach(library cuFile cufftw cupti nvfatbin nvgraph nvjpeg nvptxcompiler nppc nppial nppicc nppicom
                  nppidei nppif nppig nppim npps nppist nppisu nppitc)
    foreach(target CUDA::${library} CUDA::${library}_static)
      if(NOT TARGET ${target})
        add_library(${target} INTERFACE IMPORTED GLOBAL)
        set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES wastecc-does-not-provide-${library})
      endif()
    endforeach()
  endforeach()
endfunction()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL wastecc_define_missing_libraries)
endif()
