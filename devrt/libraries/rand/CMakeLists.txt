waste_add_library(curand Api.cpp Directions.cpp PoissonTable.cpp Sources.cpp)
# The sequences must not depend on which multiplications the compiler fuses.
target_compile_options(waste_curand PRIVATE -ffp-contract=off -fno-math-errno)
