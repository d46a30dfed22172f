find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(Boost 1.74 REQUIRED COMPONENTS context filesystem)
find_package(nlohmann_json 3 REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_library(WASTE_LZ4 lz4 REQUIRED)
find_library(WASTE_ZSTD zstd REQUIRED)
find_library(WASTE_SLEEF sleef REQUIRED)
find_library(WASTE_OPENMP omp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(WASTE_CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_library(waste::llvm INTERFACE IMPORTED)
target_include_directories(waste::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(CMAKE_CROSSCOMPILING)
  # LLVM's headers are the same for every processor.
  find_library(WASTE_LLVM libLLVM.so.19.1 REQUIRED)
  target_link_libraries(waste::llvm INTERFACE ${WASTE_LLVM})
else()
  target_link_libraries(waste::llvm INTERFACE LLVM)
endif()

add_library(waste::clang INTERFACE IMPORTED)
target_link_libraries(waste::clang INTERFACE ${WASTE_CLANG_CPP} waste::llvm)

# LLVM's OpenMP runtime also serves GCC's entry points, so it is the only one that we link.
add_library(waste::openmp INTERFACE IMPORTED)
target_compile_options(waste::openmp INTERFACE -fopenmp)
target_link_libraries(waste::openmp INTERFACE ${WASTE_OPENMP})
