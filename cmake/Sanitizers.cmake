# The settings of `./dev sanitize`.

set(WASTE_SANITIZE "" CACHE STRING "Build with this -fsanitize=, such as thread")
if(NOT WASTE_SANITIZE)
  return()
endif()

add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=${WASTE_SANITIZE}
                    -fno-sanitize-recover=all -Wno-pass-failed)
# The API must be able to read, and refuse, a number that is none of an enum's values.
add_compile_options(-fno-sanitize=enum)
add_link_options(-fsanitize=${WASTE_SANITIZE})
# Kernels switch fibers inline, and a fiber may be dropped halfway, so ThreadSanitizer cannot follow
# the calls. Its reports show only the innermost function.
if(WASTE_SANITIZE MATCHES thread)
  add_compile_options(-fno-sanitize-thread-func-entry-exit)
endif()

# The tests' programs link the sanitizer's own library through this host compiler.
file(CONFIGURE OUTPUT host/g++ CONTENT "#!/bin/sh
exec '${CMAKE_CXX_COMPILER}' -fsanitize=${WASTE_SANITIZE} \"$@\"
")
file(CHMOD ${PROJECT_BINARY_DIR}/host/g++ PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

# Some tests ask for too much memory, or crash, on purpose. libomp is not instrumented: its Archer
# tool tells ThreadSanitizer how it orders threads, and what it leaks in a forked child is its own.
set(common allocator_may_return_null=1:handle_segv=0)
file(CONFIGURE OUTPUT leaks.supp CONTENT "leak:libomp.so\n")
set(WASTE_TEST_ENVIRONMENT
  NVCC_CCBIN=${PROJECT_BINARY_DIR}/host/g++
  OMP_TOOL_LIBRARIES=${LLVM_LIBRARY_DIR}/libarcher.so
  ASAN_OPTIONS=${common}:detect_stack_use_after_return=0
  LSAN_OPTIONS=print_suppressions=0:suppressions='${PROJECT_BINARY_DIR}/leaks.supp'
  TSAN_OPTIONS=${common}:ignore_noninstrumented_modules=1
  UBSAN_OPTIONS=print_stacktrace=1)
