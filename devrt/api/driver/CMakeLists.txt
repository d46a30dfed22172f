target_sources(wasteRuntimeCore PRIVATE
  Contexts.cpp
  Copies.cpp
  Devices.cpp
  Entry.cpp
  Graphs.cpp
  Launches.cpp
  Memory.cpp
  Modules.cpp
  OlderForms.cpp
  Streams.cpp
  TensorMaps.cpp
  Textures.cpp
  VirtualMemory.cpp)

# libcuda.so.1 is a filter: it shows the driver API's names to a linker, which might otherwise drop
# it as unneeded, and the loader takes each function from the runtime.
add_library(wasteDriverName SHARED ${generated}/DriverNames.c)
set_target_properties(wasteDriverName PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
target_link_libraries(wasteDriverName PRIVATE wasteRuntime)
target_link_options(wasteDriverName PRIVATE LINKER:--no-as-needed LINKER:--filter=libwastecc_runtime.so)

target_sources(wasteRuntime PRIVATE ClaimName.cpp)
