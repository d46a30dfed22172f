add_subdirectory(ir)
add_subdirectory(lower)
add_subdirectory(vectorize)
