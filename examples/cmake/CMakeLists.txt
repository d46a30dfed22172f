# An ordinary CUDA project, whose device code is in two files. Configure it with:
#   cmake -B build --toolchain /path/to/wastecc/build/share/wastecc/toolchain.cmake
cmake_minimum_required(VERSION 3.20)
project(sum LANGUAGES CXX CUDA)

set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)

add_library(reduce STATIC reduce.cu)
add_executable(sum main.cu)
target_link_libraries(sum PRIVATE reduce)

enable_testing()
add_test(NAME sum COMMAND sum)
