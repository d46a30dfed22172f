waste_add_algebra_library(cusolver Api.cpp Factorizations.cpp Refinement.cpp Spectra.cpp Unsupported.cpp)
set_property(SOURCE Api.cpp Unsupported.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-inline)
