target_sources(wasteRuntime PRIVATE FatBinary.cpp Load.cpp Registration.cpp)
target_link_libraries(wasteRuntime PRIVATE wastePtx ${WASTE_LZ4} ${WASTE_ZSTD})

# The dynamic loader gives this a C library of its own, and would load a C++ library as well.
add_library(wasteHook MODULE hook/ElfFile.cpp hook/Hook.cpp hook/Redirect.cpp)
set_target_properties(wasteHook PROPERTIES OUTPUT_NAME wastecc_hook)
target_compile_options(wasteHook PRIVATE -fno-exceptions)
target_link_options(wasteHook PRIVATE LINKER:--as-needed)
set(libraries wasteHook)

# Each of these has a soname and a symbol version of NVIDIA's, and only the functions that differed
# in that release. The loader finds all others in the runtime, which it depends on.
foreach(version 11.0 12 13)
  string(REGEX MATCH "^[0-9]+" major ${version})
  set(library wasteCudart${major})
  add_library(${library} SHARED Releases.cpp)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME cudart SUFFIX .so.${version})
  target_compile_definitions(${library} PRIVATE WASTE_CUDA_MAJOR=${major})
  target_link_options(${library} PRIVATE LINKER:--default-symver LINKER:--no-as-needed)
  # By name, since the runtime has no soname and would be recorded by the path that CMake gives.
  target_link_directories(${library} PRIVATE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(${library} PRIVATE -lwastecc_runtime)
  add_dependencies(${library} wasteRuntime)
  list(APPEND libraries ${library})
endforeach()

add_custom_target(wastePrecompiledLibraries)
add_dependencies(wastePrecompiledLibraries ${libraries})
install(TARGETS ${libraries} LIBRARY DESTINATION lib64)
