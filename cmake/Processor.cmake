# All that the build does differently for each kind of processor.

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(WASTE_PROCESSOR X86_64)
  set(WASTE_TARGET_FOLDER x86_64-linux)
  set(WASTE_WIDE_ATOMICS -mcx16)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(WASTE_PROCESSOR AArch64)
  set(WASTE_TARGET_FOLDER sbsa-linux)
  add_compile_options(-fsigned-char)
else()
  message(FATAL_ERROR "wastecc runs on x86_64 and aarch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# A cross build makes only what programs load. The compiler that they are built with is the host's.
if(CMAKE_CROSSCOMPILING)
  set(WASTE_CLANG_TARGET --target=${CMAKE_CXX_COMPILER_TARGET})
endif()
