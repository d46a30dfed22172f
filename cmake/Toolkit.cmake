# Gives the build folder the shape of a CUDA toolkit, and installs that shape.
#
# Every name of the runtime that a build may link leads to one linker script, which names the one
# shared library by its full path. That library has no soname, so the linker records the path, and
# a program finds it with no rpath, whoever linked it.

set_target_properties(wasteRuntime PROPERTIES NO_SONAME ON)

set(WASTE_ROOT ${PROJECT_BINARY_DIR})
configure_file(cmake/toolkit/libcudart.so.in lib64/libcudart.so @ONLY)
install(CODE "
  get_filename_component(WASTE_ROOT \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  set(WASTE_SLEEF [[${WASTE_SLEEF}]])
  set(WASTE_OPENMP [[${WASTE_OPENMP}]])
  configure_file([[${PROJECT_SOURCE_DIR}/cmake/toolkit/libcudart.so.in]]
                 \"\$ENV{DESTDIR}\${WASTE_ROOT}/lib64/libcudart.so\" @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${WASTE_ROOT}/lib64/libcudart.so\")")

function(waste_install_in_place path)
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ./${folder})
endfunction()

function(waste_toolkit_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${path} SYMBOLIC)
  waste_install_in_place(${path})
endfunction()

waste_toolkit_link(bin/nvcc wastecc)
waste_toolkit_link(bin/cuda-memcheck compute-sanitizer)
waste_toolkit_link(lib64/libcudart_static.a libcudart.so)
waste_toolkit_link(lib64/libcudartemu.so libcudart.so)
waste_toolkit_link(lib64/libcuda.so libcudart.so)
waste_toolkit_link(lib64/stubs/libcuda.so ../libcudart.so)
waste_toolkit_link(lib64/libnvrtc.so libcudart.so)
waste_toolkit_link(lib64/libnvJitLink.so libcudart.so)
waste_toolkit_link(lib64/libnvidia-ml.so libcudart.so)
# The old SDK's helper libraries and NVTX are part of the runtime.
foreach(name cutil cutilD cutil_x86_64 cutil_x86_64D shrutil shrutilD shrutil_x86_64 shrutil_x86_64D
        nvToolsExt)
  waste_toolkit_link(lib64/lib${name}.so libcudart.so)
endforeach()
# g++ -fopenmp asks for libgomp, and a process must have one OpenMP runtime.
waste_toolkit_link(lib64/libgomp.so ${WASTE_OPENMP})
waste_toolkit_link(targets/${WASTE_TARGET_FOLDER}/include ../../include)
waste_toolkit_link(targets/${WASTE_TARGET_FOLDER}/lib ../../lib64)

file(CONFIGURE OUTPUT lib64/libcudadevrt.a CONTENT "!<arch>\n")
waste_install_in_place(lib64/libcudadevrt.a)

# Every toolkit has libNVVM, so projects use what find_library gives without testing it, and then fail
# to generate as a whole. With this, only the targets that link it fail.
file(CONFIGURE OUTPUT nvvm/lib64/libnvvm.so CONTENT "INPUT(-lwastecc-does-not-provide-nvvm)\n")
waste_install_in_place(nvvm/lib64/libnvvm.so)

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

# The libraries are found as the runtime is.
get_property(libraries GLOBAL PROPERTY WASTE_LIBRARIES)
foreach(library IN LISTS libraries)
  get_target_property(name ${library} WASTE_NAME)
  set(script [[INPUT("@WASTE_ROOT@/lib64/libwastecc_@name@.so")]])
  file(CONFIGURE OUTPUT lib64/lib${name}.so CONTENT ${script} @ONLY)
  install(CODE "
    set(name ${name})
    file(CONFIGURE OUTPUT \"\$ENV{DESTDIR}\${WASTE_ROOT}/lib64/lib${name}.so\" CONTENT [[${script}]] @ONLY)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${WASTE_ROOT}/lib64/lib${name}.so\")")
  waste_toolkit_link(lib64/lib${name}_static.a lib${name}.so)
endforeach()
waste_toolkit_link(lib64/libcublasemu.so libcublas.so)
waste_toolkit_link(lib64/libcufftemu.so libcufft.so)
waste_toolkit_link(lib64/libculibos.a libcudadevrt.a)

# dlopen cannot read a linker script. The runtime loads empty libraries that have those names as
# their sonames, and that need it in turn.
file(CONFIGURE OUTPUT Empty.c CONTENT "")
foreach(name cuda cudart)
  add_library(wastecc_as_${name} SHARED ${PROJECT_BINARY_DIR}/Empty.c)
  set_target_properties(wastecc_as_${name} PROPERTIES NO_SONAME ON)
  target_link_directories(wastecc_as_${name} PRIVATE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(wastecc_as_${name} PRIVATE -lwastecc_runtime)
  target_link_options(wastecc_as_${name} PRIVATE LINKER:--no-as-needed,-soname,lib${name}.so)
  add_dependencies(wastecc_as_${name} wasteRuntime)
  list(APPEND libraries wastecc_as_${name})
endforeach()

set(binaries ${libraries} wasteRuntime wasteDriverName wasteJit wasteHostHeap)
add_custom_target(toolkit ALL)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND binaries wastecc waste wastecc-doctor wastecc-ptxas compute-sanitizer cuobjdump nvidia-smi)
  add_dependencies(toolkit man-pages)
endif()
# Otherwise CMake pads the search path with empty entries, which mean the working directory.
set_target_properties(${binaries} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ${binaries} RUNTIME DESTINATION bin LIBRARY DESTINATION lib64)
add_dependencies(toolkit ${binaries})
