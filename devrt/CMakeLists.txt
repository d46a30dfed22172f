# libbacktrace comes with GCC, in a folder whose other headers Clang must not prefer to its own.
find_library(WASTE_BACKTRACE backtrace HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(GET WASTE_BACKTRACE PARENT_PATH gcc_folder)

# The API, and all that it needs but the execution of kernels.
add_library(wasteRuntimeCore OBJECT)
target_compile_options(wasteRuntimeCore PRIVATE -idirafter${gcc_folder}/include)
target_link_libraries(wasteRuntimeCore PUBLIC wasteCpu wasteOptions waste::openmp ${WASTE_BACKTRACE})
target_link_libraries(wasteRuntimeCore PRIVATE nlohmann_json::nlohmann_json)

# The exported functions are made from their declarations.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/EntryNames.h ${generated}/EntryPoints.cpp
  COMMAND ${CMAKE_C_COMPILER} -E -P -x c -DCUDA_API_PER_THREAD_DEFAULT_STREAM -I${PROJECT_SOURCE_DIR}
          -MD -MF ${generated}/Exported.d -MT ${generated}/EntryNames.h -o ${generated}/Exported.i
          ${CMAKE_CURRENT_SOURCE_DIR}/api/runtime/Exported.h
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

foreach(folder
    base/cpu base/platform base/options base/report
    ptx
    memory
    engine/debug engine/exec engine/interpreter
    observers/check observers/profile
    core/device core/launch core/stream core/texture core/binary core/module core/graph
    api/runtime api/driver api/nvrtc api/precompiled
    libraries)
  add_subdirectory(${folder})
endforeach()
