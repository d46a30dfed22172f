# The names under which a build links the runtime and the libraries. Each is a linker script.
#
# A program must run with no rpath, as one with NVIDIA's static runtime does, even if plain g++ links
# it. So a script names a library that has no soname, which makes the linker record its path. For the
# runtime, which has one, that is the *anchor*: a filter that shows the linker the runtime's names, and
# has the loader take each from whichever runtime the process has. wastecc itself links by name, with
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

# Puts a link to a library of the system's in lib64, under its soname. A package has a copy there.
function(waste_link_dependency result library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" soname "${headers}")
  cmake_path(REPLACE_FILENAME library ${soname})
  waste_toolkit_link(lib64/${soname} ${library})
  set(${result} ${soname} PARENT_SCOPE)
endfunction()

add_custom_command(
  OUTPUT Anchor.c
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/anchor.py ${CMAKE_NM}
          $<TARGET_FILE:wasteRuntime> Anchor.c
  DEPENDS wasteRuntime tools/anchor.py
  VERBATIM)
add_library(wasteAnchor SHARED ${PROJECT_BINARY_DIR}/Anchor.c)
set_target_properties(wasteAnchor PROPERTIES
  OUTPUT_NAME wastecc_anchor NO_SONAME ON C_VISIBILITY_PRESET default)
target_link_libraries(wasteAnchor PRIVATE wasteRuntime)
target_link_options(wasteAnchor PRIVATE LINKER:--no-as-needed LINKER:--filter=libwastecc_runtime.so)

# Compiled kernels call SLEEF, and host code may call OpenMP.
waste_link_dependency(sleef ${WASTE_SLEEF})
waste_link_dependency(openmp ${WASTE_OPENMP})
set(others "AS_NEEDED(\"@HERE@${sleef}\" \"@HERE@${openmp}\" -lm)")
waste_link_script(libcudart.so "INPUT(\"@HERE@libwastecc_anchor.so\" ${others})")
# g++ -fopenmp asks for libgomp, and a process must have one OpenMP runtime.
waste_link_script(libgomp.so "INPUT(\"@HERE@${openmp}\")")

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
