target_sources(wasteRuntimeCore PRIVATE
  Contexts.cpp
  Copies.cpp
  Devices.cpp
  Entry.cpp
  Graphs.cpp
  Launches.cpp
  Memory.cpp
  Modules.cpp
  Streams.cpp
  Textures.cpp
  VirtualMemory.cpp)

# libcuda.so.1 is empty, and needs the runtime, in which dlsym then finds the driver API.
file(CONFIGURE OUTPUT Empty.c CONTENT "")
add_library(wasteDriverName SHARED Empty.c)
set_target_properties(wasteDriverName PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
# By name, since the linker would record the path of a library that has no soname.
add_dependencies(wasteDriverName wasteRuntime)
target_link_directories(wasteDriverName PRIVATE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(wasteDriverName PRIVATE -lwastecc_runtime)
target_link_options(wasteDriverName PRIVATE LINKER:--no-as-needed)

target_sources(wasteRuntime PRIVATE ClaimName.cpp)
