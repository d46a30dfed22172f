target_sources(wasteRuntime PRIVATE LibraryCall.cpp)
target_include_directories(wasteRuntime PRIVATE $<TARGET_PROPERTY:wasteRuntimeCore,INCLUDE_DIRECTORIES>)

# Makes the target waste_NAME, which stands in for libNAME and exports what its sources declare with
# default visibility. cmake/Toolkit.cmake gives it its link names, and devrt/api/precompiled its sonames.
function(waste_add_library name)
  set(target waste_${name})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: cu*; nccl*; nv*; local: *; };\n")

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

# Makes libwastecc_NAME.so, which one of those loads when it first needs a library of the system's.
# Without that library there is no plug-in, and OTHERWISE says what follows.
function(waste_add_plugin name library header otherwise)
  find_library(WASTE_${library}_LIBRARY ${library})
  find_path(WASTE_${library}_HEADERS ${header})
  if(NOT WASTE_${library}_LIBRARY OR NOT WASTE_${library}_HEADERS)
    message(NOTICE "lib${library} is not installed, so ${otherwise}")
    return()
  endif()
  add_library(wastecc_${name} MODULE ${ARGN})
  target_include_directories(wastecc_${name} SYSTEM PRIVATE ${WASTE_${library}_HEADERS})
  # Our OpenMP runtime comes first, so that it also serves that library.
  target_link_libraries(wastecc_${name} PRIVATE waste::openmp ${WASTE_${library}_LIBRARY})
  set_property(GLOBAL APPEND PROPERTY WASTE_PLUGINS wastecc_${name})
endfunction()

add_subdirectory(algebra)
add_subdirectory(blas)
add_subdirectory(collectives)
add_subdirectory(dnn)
add_subdirectory(fft)
add_subdirectory(rand)
add_subdirectory(solver)
add_subdirectory(sparse)
add_subdirectory(cutil)
