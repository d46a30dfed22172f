# libcuda.so.1 is empty, and needs the runtime, in which dlsym then finds the driver API.
file(CONFIGURE OUTPUT Empty.c CONTENT "")
add_library(wasteDriverName SHARED Empty.c)
set_target_properties(wasteDriverName PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
target_link_libraries(wasteDriverName PRIVATE wasteRuntime)
target_link_options(wasteDriverName PRIVATE LINKER:--no-as-needed)

target_sources(wasteRuntime PRIVATE ClaimName.cpp)
