find_package(Eigen3 3.4 REQUIRED NO_MODULE)

waste_add_algebra_library(cusolver
  Api.cpp Eigenvalues.cpp Factorizations.cpp Refactorization.cpp Refinement.cpp Reflectors.cpp
  SingularValues.cpp SparseApi.cpp SparseLu.cpp SparseOperands.cpp SparseSystem.cpp Unsupported.cpp)
# The sparse routines take cuSPARSE's descriptors. Like the runtime, it has no soname.
add_dependencies(waste_cusolver waste_cusparse)
target_link_libraries(waste_cusolver PRIVATE -lwastecc_cusparse Eigen3::Eigen)
target_compile_definitions(waste_cusolver PRIVATE EIGEN_NO_DEBUG EIGEN_MPL2_ONLY)
set_property(SOURCE Api.cpp Unsupported.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-inline)
