add_library(wasteCpu STATIC ${WASTE_PROCESSOR}.cpp)
target_compile_options(wasteCpu PRIVATE -fno-exceptions)
