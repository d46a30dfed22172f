# A package's libraries are loaded into programs whose C++ library may be older than the one that
# they were built with, and that may have an LLVM of their own. So each holds what it needs of both.

add_link_options($<$<LINK_LANGUAGE:CXX>:-static-libstdc++> LINKER:--exclude-libs,libstdc++.a
  LINKER:--gc-sections LINKER:--as-needed)

# Their own targets would lead back to the shared library. A linker script takes them in any order.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(JOIN archives "\" \"" archives)
file(CONFIGURE OUTPUT libarchives.a CONTENT "GROUP(\"${archives}\")\n")
find_package(ZLIB REQUIRED)
set(WASTE_LLVM ${PROJECT_BINARY_DIR}/libarchives.a ZLIB::ZLIB ${WASTE_ZSTD} -pthread -ldl -lrt)
set(WASTE_CLANG_CPP "")

# A debugger finds the JIT's code through the last two.
file(CONFIGURE OUTPUT jit.map
  CONTENT "{ global: __waste*; __jit_debug_descriptor; __jit_debug_register_code; local: *; };\n")
cmake_language(DEFER CALL
  target_link_options wasteJit PRIVATE LINKER:-z,defs,--version-script=${PROJECT_BINARY_DIR}/jit.map)
