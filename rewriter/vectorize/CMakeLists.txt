target_sources(wasteLower PRIVATE Vectorize.cpp)
