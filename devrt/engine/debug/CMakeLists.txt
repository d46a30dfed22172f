target_sources(wasteRuntime PRIVATE CoverageFile.cpp Debugger.cpp)
