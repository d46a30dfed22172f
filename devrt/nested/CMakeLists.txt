target_sources(wasteRuntimeCore PRIVATE Family.cpp)
target_sources(wasteRuntime PRIVATE Services.cpp)
