target_sources(wasteRuntime PRIVATE ModuleFile.cpp)
