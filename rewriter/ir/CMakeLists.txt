add_library(wasteIR STATIC DeviceModule.cpp ModuleFile.cpp)
target_link_libraries(wasteIR PUBLIC waste::llvm)
