add_executable(wastecc-doctor Children.cpp DoctorMain.cpp Kernels.cpp Program.cpp)
set_property(SOURCE Program.cpp
  PROPERTY COMPILE_DEFINITIONS WASTE_NVIDIA_LIBRARIES="${WASTE_NVIDIA_LIBRARIES}")
target_link_libraries(wastecc-doctor PRIVATE wasteDeviceCode wasteOptions wastePtx waste::llvm)
