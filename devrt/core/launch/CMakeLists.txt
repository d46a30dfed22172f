target_sources(wasteRuntime PRIVATE KernelCode.cpp Progress.cpp Run.cpp)
