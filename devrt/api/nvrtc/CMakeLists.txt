target_sources(wasteRuntime PRIVATE Compiler.cpp JitLink.cpp Nvrtc.cpp Options.cpp)
