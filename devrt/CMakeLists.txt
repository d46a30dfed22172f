# The API, and all that it needs but the execution of kernels.
add_library(wasteRuntimeCore OBJECT)
# Clang must not prefer the other headers of that folder to its own.
target_compile_options(wasteRuntimeCore PRIVATE -idirafter${WASTE_BACKTRACE_INCLUDE})
target_link_libraries(wasteRuntimeCore PUBLIC wasteCpu wasteOptions waste::openmp ${WASTE_BACKTRACE})
target_link_libraries(wasteRuntimeCore PRIVATE nlohmann_json::nlohmann_json)

# The exported functions of both APIs are made from their declarations and their tables.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(api runtime driver)
  add_custom_command(
    OUTPUT ${generated}/${api}.i
    COMMAND ${CMAKE_C_COMPILER} -E -P -x c -DCUDA_API_PER_THREAD_DEFAULT_STREAM -I${PROJECT_SOURCE_DIR}
            -MD -MF ${generated}/${api}.d -MT ${generated}/${api}.i -o ${generated}/${api}.i
            ${CMAKE_CURRENT_SOURCE_DIR}/api/${api}/Exported.h
    DEPFILE ${generated}/${api}.d
    VERBATIM)
endforeach()
set(exports ${generated}/RuntimeExports.cpp ${generated}/DriverExports.cpp)
set(calls ${generated}/CommonCalls.h ${generated}/RuntimeCalls.h)
add_custom_command(
  OUTPUT ${exports} ${calls} ${generated}/DriverNames.c
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/entry_points.py ${generated}
  DEPENDS ${PROJECT_SOURCE_DIR}/tools/entry_points.py ${generated}/runtime.i ${generated}/driver.i
          api/runtime/Functions.txt api/driver/Functions.txt
  VERBATIM)
target_sources(wasteRuntimeCore PRIVATE ${exports} ${calls})
target_include_directories(wasteRuntimeCore PUBLIC ${generated})
set_property(SOURCE ${exports} PROPERTY COMPILE_OPTIONS -O1)

add_library(wasteRuntime SHARED)
set_target_properties(wasteRuntime PROPERTIES OUTPUT_NAME wastecc_runtime)
target_link_libraries(wasteRuntime PRIVATE wasteRuntimeCore)
# Its threads and exit handlers outlive a dlclose. A program's own copy of a library that is linked
# in here must not be mixed with ours.
target_link_options(wasteRuntime PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

# One thread-local variable needs this model, which puts them all in static storage anyway.
foreach(target wasteRuntimeCore wasteRuntime)
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
endforeach()

foreach(folder
    base/cpu base/platform base/options base/report
    ptx
    memory
    engine/debug engine/matrix engine/exec engine/interpreter
    observers/check observers/profile
    core/device core/launch core/stream core/texture core/binary core/module core/graph
    api/common api/runtime api/driver api/nvrtc api/precompiled
    libraries)
  add_subdirectory(${folder})
endforeach()
