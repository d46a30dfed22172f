add_subdirectory(options)

# libbacktrace comes with GCC, in a folder whose other headers Clang must not prefer to its own.
find_library(WASTE_BACKTRACE backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(GET WASTE_BACKTRACE PARENT_PATH gcc_folder)

# All but the execution of kernels, for which the unit tests have a stand-in.
add_library(wasteRuntimeCore OBJECT
  api/Allocation.cpp
  api/DeviceControl.cpp
  api/DeviceQueries.cpp
  api/Errors.cpp
  api/Events.cpp
  api/Handles.cpp
  api/Kernels.cpp
  api/MemoryQueries.cpp
  api/OtherRuntime.cpp
  api/PerThreadStream.cpp
  api/Streams.cpp
  api/Symbols.cpp
  api/Transfers.cpp
  device/Occupancy.cpp
  device/Properties.cpp
  device/Settings.cpp
  memory/AddressArena.cpp
  memory/Backing.cpp
  memory/Capacity.cpp
  memory/Copy.cpp
  memory/Describe.cpp
  memory/HostRanges.cpp
  memory/Memory.cpp
  module/Function.cpp
  module/Module.cpp
  module/Registry.cpp
  report/Finding.cpp
  report/HostFinding.cpp
  report/SegfaultHandler.cpp
  report/TextPrinter.cpp
  stream/Background.cpp
  stream/Event.cpp
  stream/HostFunction.cpp
  stream/Scheduler.cpp
  stream/Transfer.cpp)
target_compile_options(wasteRuntimeCore PRIVATE -idirafter${gcc_folder}/include)
target_link_libraries(wasteRuntimeCore PUBLIC wasteOptions waste::openmp ${WASTE_BACKTRACE})

add_library(wasteRuntime SHARED)
set_target_properties(wasteRuntime PROPERTIES OUTPUT_NAME wastecc_runtime)
target_link_libraries(wasteRuntime PRIVATE wasteRuntimeCore)
# Its threads and exit handlers outlive a dlclose. A program's own copy of a library that is linked
# in here must not be mixed with ours.
target_link_options(wasteRuntime PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

add_subdirectory(exec)
add_subdirectory(modulefile)
add_subdirectory(nvrtc)
