waste_add_algebra_library(cublas
  Api.cpp Arithmetic.cpp Batches.cpp Gemm.cpp LegacyApi.cpp Level1.cpp Level2.cpp Level3.cpp
  Unsupported.cpp XtApi.cpp)
waste_add_algebra_library(cublasLt
  Arithmetic.cpp LtApi.cpp LtMatmul.cpp LtRules.cpp LtTransform.cpp LtUnsupported.cpp)

# These are hundreds of small functions that only pass their arguments on.
set_property(SOURCE Api.cpp LegacyApi.cpp Unsupported.cpp XtApi.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-inline)
