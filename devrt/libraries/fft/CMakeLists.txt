find_path(WASTE_KISSFFT kissfft/kissfft.hh REQUIRED)

waste_add_library(cufft Api.cpp LineTransform.cpp Transform.cpp Unsupported.cpp)
target_include_directories(waste_cufft SYSTEM PRIVATE ${WASTE_KISSFFT})
# Like a GPU, multiply complex numbers without C's care for infinities, which is slow.
target_compile_options(waste_cufft PRIVATE -fcx-limited-range)
