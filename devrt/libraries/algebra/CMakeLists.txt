# Debian's OpenMP build of OpenBLAS runs on the threads that kernels use. Its other builds would
# start a pool of their own.
find_library(WASTE_OPENBLAS openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(WASTE_CBLAS openblas_config.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)

# What cuBLAS, cuSOLVER and cuSPARSE share. Each has a copy.
add_library(wasteAlgebra STATIC Call.cpp Fortran.cpp Lu.cpp Numbers.cpp)
target_include_directories(wasteAlgebra SYSTEM PUBLIC ${WASTE_CBLAS})
target_link_libraries(wasteAlgebra PUBLIC waste::openmp ${WASTE_OPENBLAS})

function(waste_add_algebra_library name)
  waste_add_library(${name} ${ARGN})
  target_link_libraries(waste_${name} PRIVATE wasteAlgebra)
  cmake_path(GET WASTE_OPENBLAS PARENT_PATH folder)
  set_property(TARGET waste_${name} APPEND PROPERTY INSTALL_RPATH ${folder})
endfunction()
