# Gives the build folder the shape of a CUDA toolkit.

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/headers ${PROJECT_BINARY_DIR}/include SYMBOLIC)
