target_sources(wasteLower PRIVATE Budget.cpp Engines.cpp Lower.cpp PartCompiler.cpp Passes.cpp)
