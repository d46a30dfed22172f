target_sources(wasteLower PRIVATE Engines.cpp Lower.cpp Passes.cpp)
