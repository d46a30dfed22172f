target_sources(wasteRuntime PRIVATE Services.cpp)
