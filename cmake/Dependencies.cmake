list(APPEND CMAKE_PREFIX_PATH ${WASTE_LLVM_PREFIX})
find_package(LLVM ${WASTE_LLVM_RELEASE}.1 REQUIRED CONFIG)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context filesystem)
find_package(nlohmann_json 3 REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_library(WASTE_LZ4 lz4 REQUIRED)
find_library(WASTE_ZSTD zstd REQUIRED)
find_library(WASTE_SLEEF sleef REQUIRED)
find_library(WASTE_OPENMP omp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(WASTE_CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

# Before 2.34, the C library comes in parts.
include(CheckFunctionExists)
check_function_exists(shm_open WASTE_LIBC_IS_WHOLE)
if(NOT WASTE_LIBC_IS_WHOLE)
  link_libraries(pthread dl rt)
endif()

option(WASTE_SELF_CONTAINED "Link LLVM and the C++ library statically, as the packages do" OFF)
if(WASTE_SELF_CONTAINED)
  include(cmake/SelfContained.cmake)
elseif(CMAKE_CROSSCOMPILING)
  # LLVM's headers are the same for every processor.
  find_library(WASTE_LLVM libLLVM.so.${WASTE_LLVM_RELEASE}.1 REQUIRED)
else()
  set(WASTE_LLVM LLVM)
endif()

add_library(waste::llvm INTERFACE IMPORTED)
target_include_directories(waste::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(waste::llvm INTERFACE ${WASTE_LLVM})
if(WASTE_LLVM_RELEASE GREATER 19)
  # It deprecates forms that have no replacement in 19.
  target_compile_options(waste::llvm INTERFACE -Wno-deprecated-declarations)
endif()

add_library(waste::clang INTERFACE IMPORTED)
target_link_libraries(waste::clang INTERFACE ${WASTE_CLANG_CPP} waste::llvm)

# LLVM's OpenMP runtime also serves GCC's entry points, so it is the only one that we link.
add_library(waste::openmp INTERFACE IMPORTED)
target_compile_options(waste::openmp INTERFACE -fopenmp)
target_link_libraries(waste::openmp INTERFACE ${WASTE_OPENMP})

# libbacktrace comes with GCC: by itself in Debian, and from GCC 14 on as a part of another library.
find_library(WASTE_BACKTRACE NAMES backtrace stdc++exp HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
if(WASTE_BACKTRACE MATCHES "exp[.]a$")
  set(WASTE_BACKTRACE_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/backtrace)
else()
  cmake_path(REPLACE_FILENAME WASTE_BACKTRACE include OUTPUT_VARIABLE WASTE_BACKTRACE_INCLUDE)
endif()
