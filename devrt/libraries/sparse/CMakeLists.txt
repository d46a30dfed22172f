find_package(Eigen3 3.4 REQUIRED NO_MODULE)

waste_add_algebra_library(cusparse
  Api.cpp Bands.cpp Blocks.cpp Compressed.cpp Conversions.cpp Descriptors.cpp Factorizations.cpp
  Operands.cpp Products.cpp SparseResults.cpp Triangles.cpp Unsupported.cpp)
target_link_libraries(waste_cusparse PRIVATE Eigen3::Eigen)
# A missing diagonal is the program's affair, and gives it infinities as on a GPU.
target_compile_definitions(waste_cusparse PRIVATE EIGEN_NO_DEBUG EIGEN_MPL2_ONLY)
target_compile_options(waste_cusparse PRIVATE -fcx-limited-range)
set_property(SOURCE Api.cpp Unsupported.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-inline)
