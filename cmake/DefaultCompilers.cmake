# Clang 19 is needed anyway, and builds code that includes LLVM faster than GCC does.
find_program(WASTE_CLANG clang-19)
find_program(WASTE_CLANGXX clang++-19)
if(WASTE_CLANGXX AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER ${WASTE_CLANG})
  set(CMAKE_CXX_COMPILER ${WASTE_CLANGXX})
endif()
