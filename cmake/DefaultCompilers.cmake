# The first Clang on PATH that is of a release that we know chooses the LLVM, and with it the prefix
# of a conda environment. It also builds code that includes LLVM faster than GCC does.
find_program(WASTE_CLANG NAMES clang-19 clang-21 NAMES_PER_DIR)
if(NOT WASTE_CLANG MATCHES "-([0-9]+)$")
  message(FATAL_ERROR "wastecc needs clang-19 or clang-21 on PATH; see docs/installing.md")
endif()
set(WASTE_LLVM_RELEASE ${CMAKE_MATCH_1})
file(REAL_PATH ${WASTE_CLANG} clang)
cmake_path(GET clang PARENT_PATH clang_folder)
cmake_path(GET clang_folder PARENT_PATH WASTE_LLVM_PREFIX)

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER ${WASTE_CLANG})
  string(REGEX REPLACE "clang(-[0-9]+)$" "clang++\\1" CMAKE_CXX_COMPILER ${WASTE_CLANG})
endif()
