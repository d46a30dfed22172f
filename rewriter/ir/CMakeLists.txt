add_library(wasteIR STATIC DeviceModule.cpp)
target_link_libraries(wasteIR PUBLIC waste::llvm)
