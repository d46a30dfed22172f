add_library(wasteIR STATIC DeviceModule.cpp ModuleFile.cpp Primitives.cpp Promises.cpp
  SourcePlace.cpp StructCopies.cpp Unset.cpp)
target_link_libraries(wasteIR PUBLIC waste::llvm)
