find_package(Eigen3 3.4 REQUIRED NO_MODULE)

waste_add_library(cufft
  Api.cpp Callbacks.cpp Fftw.cpp Kiss.cpp LineTransform.cpp SeveralDevices.cpp Transform.cpp
  Unsupported.cpp)
# Like a GPU, multiply complex numbers without C's care for infinities, which is slow.
target_compile_options(waste_cufft PRIVATE -fcx-limited-range)
target_link_libraries(waste_cufft PRIVATE Eigen3::Eigen)
