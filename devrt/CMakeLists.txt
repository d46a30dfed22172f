add_subdirectory(cpu)
add_subdirectory(options)
add_subdirectory(ptx)

# libbacktrace comes with GCC, in a folder whose other headers Clang must not prefer to its own.
find_library(WASTE_BACKTRACE backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(GET WASTE_BACKTRACE PARENT_PATH gcc_folder)

# The API, and all that it needs but the execution of kernels.
add_library(wasteRuntimeCore OBJECT
  api/Allocation.cpp
  api/ArrayCopies.cpp
  api/Arrays.cpp
  api/BatchedCopies.cpp
  api/Captures.cpp
  api/DeviceControl.cpp
  api/DeviceQueries.cpp
  api/EntryPoint.cpp
  api/Errors.cpp
  api/Events.cpp
  api/GraphNodes.cpp
  api/Graphs.cpp
  api/Handles.cpp
  api/Interprocess.cpp
  api/Kernels.cpp
  api/Launches.cpp
  api/Libraries.cpp
  api/ManagedMemory.cpp
  api/Management.cpp
  api/MemoryQueries.cpp
  api/NodeContents.cpp
  api/NvccRegistration.cpp
  api/OtherRuntime.cpp
  api/Peers.cpp
  api/Pools.cpp
  api/Process.cpp
  api/SegfaultHandler.cpp
  api/Streams.cpp
  api/Symbols.cpp
  api/TextureObjects.cpp
  api/TextureReferences.cpp
  api/Transfers.cpp
  device/Occupancy.cpp
  device/Properties.cpp
  device/Settings.cpp
  memory/AddressArena.cpp
  memory/Backing.cpp
  memory/Capacity.cpp
  memory/Copy.cpp
  memory/DebugViews.cpp
  memory/Describe.cpp
  memory/Extents.cpp
  memory/HostRanges.cpp
  memory/Hints.cpp
  memory/HostBuffers.cpp
  memory/Interprocess.cpp
  memory/Leaks.cpp
  memory/Memory.cpp
  memory/Padding.cpp
  memory/SharedPages.cpp
  module/Family.cpp
  module/Function.cpp
  module/KernelLaunch.cpp
  module/LaunchRules.cpp
  module/Library.cpp
  module/Module.cpp
  module/Registry.cpp
  report/CallSite.cpp
  report/HostFinding.cpp
  report/Interrupt.cpp
  report/Log.cpp
  report/MemoryLimit.cpp
  report/OutputFile.cpp
  report/ReportFile.cpp
  report/StatusLine.cpp
  report/TextPrinter.cpp
  report/Timeout.cpp)
target_compile_options(wasteRuntimeCore PRIVATE -idirafter${gcc_folder}/include)
target_link_libraries(wasteRuntimeCore PUBLIC wasteCpu wasteOptions waste::openmp ${WASTE_BACKTRACE})
target_link_libraries(wasteRuntimeCore PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE report/ReportFile.cpp PROPERTY COMPILE_DEFINITIONS WASTE_VERSION="${PROJECT_VERSION}")

# The exported functions are made from their declarations.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/EntryNames.h ${generated}/EntryPoints.cpp
  COMMAND ${CMAKE_C_COMPILER} -E -P -x c -DCUDA_API_PER_THREAD_DEFAULT_STREAM -I${PROJECT_SOURCE_DIR}
          -MD -MF ${generated}/Exported.d -MT ${generated}/EntryNames.h -o ${generated}/Exported.i
          ${CMAKE_CURRENT_SOURCE_DIR}/api/Exported.h
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/entry_points.py ${generated}/Exported.i
          ${generated}
  DEPENDS ${PROJECT_SOURCE_DIR}/tools/entry_points.py
  DEPFILE ${generated}/Exported.d
  VERBATIM)
target_sources(wasteRuntimeCore PRIVATE ${generated}/EntryNames.h ${generated}/EntryPoints.cpp)
target_include_directories(wasteRuntimeCore PUBLIC ${generated})
set_property(SOURCE ${generated}/EntryPoints.cpp PROPERTY COMPILE_OPTIONS -O1)

add_library(wasteRuntime SHARED)
set_target_properties(wasteRuntime PROPERTIES OUTPUT_NAME wastecc_runtime)
target_link_libraries(wasteRuntime PRIVATE wasteRuntimeCore)
# Its threads and exit handlers outlive a dlclose. A program's own copy of a library that is linked
# in here must not be mixed with ours.
target_link_options(wasteRuntime PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

add_subdirectory(check)
add_subdirectory(cutil)
add_subdirectory(debug)
add_subdirectory(driver)
add_subdirectory(drivername)
add_subdirectory(exec)
add_subdirectory(graph)
add_subdirectory(hostheap)
add_subdirectory(interpreter)
add_subdirectory(launch)
add_subdirectory(libraries)
add_subdirectory(modulefile)
add_subdirectory(nested)
add_subdirectory(nvrtc)
add_subdirectory(precompiled)
add_subdirectory(profile)
add_subdirectory(stream)
add_subdirectory(texture)
