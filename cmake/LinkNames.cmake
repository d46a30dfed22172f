# The names under which a build links the runtime and the libraries. Each is a linker script.
#
# A program must run with no rpath, as one with NVIDIA's static runtime does, even if plain g++ links
# it. So a script names a library that has no soname, which makes the linker record its path. For a
# library that has one, that is its *anchor*: a filter that shows the linker the library's names, and
# has the loader take each from whichever copy the process has. wastecc itself links by name, with
# an rpath (driver/Linking.cpp).

# An installed script names its neighbours with no folder, so that it can move. GNU ld and lld record
# the folder where they found it. gold does not, so the build folder's scripts have it.
function(waste_link_script name text)
  cmake_path(GET name PARENT_PATH folder)
  string(REGEX REPLACE ".+" "../" HERE "${folder}")
  file(CONFIGURE OUTPUT installed/${name} CONTENT "${text}\n" @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/installed/${name} DESTINATION lib64/${folder})
  set(HERE ${PROJECT_BINARY_DIR}/lib64/)
  # Writing would follow a link of that name.
  if(IS_SYMLINK ${HERE}${name})
    file(REMOVE ${HERE}${name})
  endif()
  file(CONFIGURE OUTPUT ${HERE}${name} CONTENT "${text}\n" @ONLY)
endfunction()

# Makes libwastecc_NAME.so the anchor of a library, which is a target or a path.
function(waste_add_anchor target name library soname)
  add_custom_command(
    OUTPUT ${name}.c
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/anchor.py ${CMAKE_NM} lib64/${soname}
            ${name}.c
    DEPENDS ${library} tools/anchor.py
    VERBATIM)
  add_library(${target} SHARED ${PROJECT_BINARY_DIR}/${name}.c)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME wastecc_${name} NO_SONAME ON C_VISIBILITY_PRESET default)
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed,--filter=${soname})
endfunction()

# Gives a library of the system's an anchor, and a link in lib64 under its soname.
function(waste_link_dependency target name library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" soname "${headers}")
  cmake_path(REPLACE_FILENAME library ${soname} OUTPUT_VARIABLE loaded)
  waste_toolkit_link(lib64/${soname} ${loaded})
  waste_add_anchor(${target} anchor_${name} ${library} ${soname})
  add_dependencies(wasteAnchor ${target})
  set(${name} ${soname} PARENT_SCOPE)
endfunction()

waste_add_anchor(wasteAnchor anchor wasteRuntime libwastecc_runtime.so)
# Compiled kernels call SLEEF, and host code may call OpenMP.
waste_link_dependency(wasteSleefAnchor sleef ${WASTE_SLEEF})
waste_link_dependency(wasteOpenMpAnchor openmp ${WASTE_OPENMP})
# Debian and conda give it different sonames, and a program may come from a toolkit of either.
foreach(name libomp.so libomp.so.5)
  if(NOT name STREQUAL openmp)
    waste_toolkit_link(lib64/${name} ${openmp})
  endif()
endforeach()

waste_link_script(libwastecc-dependencies.so "INPUT(\"@HERE@${sleef}\" \"@HERE@${openmp}\")")
set(others "\"@HERE@libwastecc_anchor_sleef.so\" \"@HERE@libwastecc_anchor_openmp.so\" -lm")
waste_link_script(libcudart.so "INPUT(\"@HERE@libwastecc_anchor.so\" AS_NEEDED(${others}))")
# g++ -fopenmp asks for libgomp, and a process must have one OpenMP runtime.
waste_link_script(libgomp.so "INPUT(AS_NEEDED(\"@HERE@libwastecc_anchor_openmp.so\"))")

waste_toolkit_link(lib64/libcudart_static.a libcudart.so)
# The driver, the compilers, NVML, NVTX and the old SDK's helpers are all part of the runtime.
foreach(name cudartemu cuda nvrtc nvJitLink nvidia-ml nvToolsExt cutil cutilD cutil_x86_64
             cutil_x86_64D shrutil shrutilD shrutil_x86_64 shrutil_x86_64D)
  waste_toolkit_link(lib64/lib${name}.so libcudart.so)
endforeach()
waste_link_script(stubs/libcuda.so "INPUT(\"@HERE@libcudart.so\")")

get_property(libraries GLOBAL PROPERTY WASTE_LIBRARIES)
foreach(library IN LISTS libraries)
  get_target_property(name ${library} WASTE_NAME)
  waste_link_script(lib${name}.so "INPUT(\"@HERE@libwastecc_${name}.so\")")
  waste_toolkit_link(lib64/lib${name}_static.a lib${name}.so)
endforeach()
waste_toolkit_link(lib64/libcublasemu.so libcublas.so)
waste_toolkit_link(lib64/libcufftemu.so libcufft.so)

file(CONFIGURE OUTPUT lib64/libcudadevrt.a CONTENT "!<arch>\n")
waste_install_in_place(lib64/libcudadevrt.a)
waste_toolkit_link(lib64/libculibos.a libcudadevrt.a)

# Every toolkit has libNVVM, so projects use what find_library gives without testing it, and then fail
# to generate as a whole. With this, only the targets that link it fail.
file(CONFIGURE OUTPUT nvvm/lib64/libnvvm.so CONTENT "INPUT(-lwastecc-does-not-provide-nvvm)\n")
waste_install_in_place(nvvm/lib64/libnvvm.so)
