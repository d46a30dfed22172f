add_library(wasteIR STATIC DeviceModule.cpp ModuleFile.cpp Primitives.cpp SourcePlace.cpp StructCopies.cpp)
target_link_libraries(wasteIR PUBLIC waste::llvm)
