target_sources(wasteRuntime PRIVATE Compilation.cpp InterpretedStart.cpp KernelCode.cpp Progress.cpp
  Promotion.cpp Run.cpp Tally.cpp)
