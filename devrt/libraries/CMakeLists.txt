target_sources(wasteRuntime PRIVATE LibraryCall.cpp)
target_include_directories(wasteRuntime PRIVATE $<TARGET_PROPERTY:wasteRuntimeCore,INCLUDE_DIRECTORIES>)

# Makes the target waste_NAME, which stands in for libNAME and exports what its sources declare with
# default visibility. cmake/Toolkit.cmake gives it its link names, and devrt/api/precompiled its sonames.
function(waste_add_library name)
  set(target waste_${name})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: cu*; nv*; local: *; };\n")

  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME wastecc_${name} NO_SONAME ON WASTE_NAME ${name}
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH OFF INSTALL_RPATH "$ORIGIN;${LLVM_LIBRARY_DIR}")
  # The runtime has no soname, so linking its target would record a path in the build folder.
  add_dependencies(${target} wasteRuntime)
  target_link_directories(${target} PRIVATE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(${target} PRIVATE -lwastecc_runtime waste::openmp)
  # Queued work may outlive a dlclose.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:-z,defs LINKER:-Bsymbolic)
  set_property(GLOBAL APPEND PROPERTY WASTE_LIBRARIES ${target})
endfunction()

add_subdirectory(algebra)
add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(rand)
add_subdirectory(solver)
add_subdirectory(sparse)
add_subdirectory(cutil)
