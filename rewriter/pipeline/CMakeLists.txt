target_sources(wasteLower PRIVATE BatchCompiler.cpp Budget.cpp Engines.cpp Lower.cpp Passes.cpp)
