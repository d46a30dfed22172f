# Gives the build folder the shape of a CUDA toolkit, and installs that shape.
# No installed file holds the prefix, so an installation can move.

function(waste_install_in_place path)
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder})
endfunction()

function(waste_toolkit_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  waste_install_in_place(${path})
endfunction()

waste_toolkit_link(bin/nvcc wastecc)
waste_toolkit_link(bin/cuda-memcheck compute-sanitizer)
waste_toolkit_link(targets/${WASTE_TARGET_FOLDER}/include ../../include)
waste_toolkit_link(targets/${WASTE_TARGET_FOLDER}/lib ../../lib64)

# Clang's own headers, and its lists for the sanitizers.
set(resources ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib64)
file(CREATE_LINK ${resources} ${PROJECT_BINARY_DIR}/lib64/clang SYMBOLIC)
install(DIRECTORY ${resources}/include/ DESTINATION lib64/clang/include PATTERN omp*.h EXCLUDE)
# conda has a link here.
file(REAL_PATH ${resources}/include/omp.h header)
install(FILES ${header} DESTINATION lib64/clang/include)
install(DIRECTORY ${resources}/share/ DESTINATION lib64/clang/share OPTIONAL)

configure_file(cmake/toolkit/toolchain.cmake share/wastecc/toolchain.cmake @ONLY)
waste_install_in_place(share/wastecc/toolchain.cmake)

foreach(script devrt/engine/debug/cuda_gdb.py driver/standins/cuda_gdb_settings.py
               driver/doctor/doctor_packages.py)
  configure_file(${script} ${PROJECT_BINARY_DIR}/share/wastecc/ COPYONLY)
  install(FILES ${script} DESTINATION share/wastecc)
endforeach()

foreach(script cmake/toolkit/__nvcc_device_query driver/standins/cuda-gdb)
  configure_file(${script} ${PROJECT_BINARY_DIR}/bin/ COPYONLY)
  install(PROGRAMS ${script} DESTINATION bin)
endforeach()

include(cmake/LinkNames.cmake)
include(cmake/Headers.cmake)
include(cmake/Clients.cmake)

# Old Makefiles link from lib. A prefix that has such a folder already keeps it.
file(CREATE_LINK lib64 ${PROJECT_BINARY_DIR}/lib SYMBOLIC)
install(CODE [[
  if(NOT EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib")
    file(CREATE_LINK lib64 "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib" SYMBOLIC)
  endif()]])

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/wastecc)
install(DIRECTORY docs examples DESTINATION share/doc/wastecc PATTERN man EXCLUDE)

# dlopen cannot read a linker script. The runtime loads empty libraries that have those names as
# their sonames, and that need it in turn.
file(CONFIGURE OUTPUT Empty.c CONTENT "")
get_property(libraries GLOBAL PROPERTY WASTE_LIBRARIES)
foreach(name cuda cudart)
  add_library(wastecc_as_${name} SHARED ${PROJECT_BINARY_DIR}/Empty.c)
  set_target_properties(wastecc_as_${name} PROPERTIES NO_SONAME ON)
  target_link_libraries(wastecc_as_${name} PRIVATE wasteRuntime)
  target_link_options(wastecc_as_${name} PRIVATE LINKER:--no-as-needed,-soname,lib${name}.so)
  list(APPEND libraries wastecc_as_${name})
endforeach()

get_property(plugins GLOBAL PROPERTY WASTE_PLUGINS)
list(APPEND libraries ${plugins})
set(binaries ${libraries} wasteRuntime wasteAnchor wasteOpenMpAnchor wasteSleefAnchor wasteDriverName
  wasteJit wasteHostHeap)
add_custom_target(toolkit ALL)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND binaries wastecc waste wastecc-doctor wastecc-ptxas compute-sanitizer cuobjdump nvidia-smi)
  add_dependencies(toolkit man-pages)
endif()
# Otherwise CMake pads the search path with empty entries, which mean the working directory.
set_target_properties(${binaries} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ${binaries} RUNTIME DESTINATION bin LIBRARY DESTINATION lib64)
add_dependencies(toolkit ${binaries})
