# Builds a CUDA project with wastecc: cmake -DCMAKE_TOOLCHAIN_FILE=.../share/wastecc/toolchain.cmake
#
# CMAKE_SYSTEM_NAME stays unset, because what is built runs on this machine.

get_filename_component(WASTECC_ROOT "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(WASTECC_ROOT "${WASTECC_ROOT}/../../.." ABSOLUTE)

# enable_language(CUDA), find_package(CUDAToolkit) and find_package(CUDA) each have their own way
# to find a toolkit.
set(CMAKE_CUDA_COMPILER "${WASTECC_ROOT}/bin/nvcc" CACHE FILEPATH "The CUDA compiler")
set(CUDAToolkit_ROOT "${WASTECC_ROOT}" CACHE PATH "The CUDA toolkit")
set(CUDA_TOOLKIT_ROOT_DIR "${WASTECC_ROOT}" CACHE PATH "The CUDA toolkit")

# Projects also search by themselves, with hints such as /usr/local/cuda. Our folder comes before
# hints, and the folders of NVIDIA's toolkits are passed over. CMake reads this file several times.
if(NOT COMMAND wastecc_hide_toolkit)
  function(wastecc_hide_toolkit root)
    if(NOT EXISTS "${root}/nvvm/libdevice" OR NOT EXISTS "${root}/include/crt" OR
       EXISTS "${root}/conda-meta" OR root MATCHES "^/usr/?$")
      return()
    endif()
    file(GLOB folders "${root}/bin" "${root}/include" "${root}/include/cccl" "${root}/lib*"
         "${root}/lib*/stubs" "${root}/lib*/cmake/*" "${root}/targets/*/include" "${root}/targets/*/lib"
         "${root}/targets/*/lib/stubs")
    set(CMAKE_SYSTEM_IGNORE_PATH ${CMAKE_SYSTEM_IGNORE_PATH} "${root}" ${folders} PARENT_SCOPE)
  endfunction()

  file(GLOB wastecc_others /usr/local/cuda* /opt/cuda*)
  foreach(wastecc_other IN LISTS wastecc_others
          ITEMS "$ENV{CUDA_HOME}" "$ENV{CUDA_PATH}" "$ENV{CUDA_ROOT}" "$ENV{CUDAToolkit_ROOT}")
    wastecc_hide_toolkit("${wastecc_other}")
  endforeach()
  set(ENV{CUDA_HOME} "${WASTECC_ROOT}")
  string(JOIN ":" wastecc_prefixes "${WASTECC_ROOT}" $ENV{CMAKE_PREFIX_PATH})
  set(ENV{CMAKE_PREFIX_PATH} "${wastecc_prefixes}")
  # For a bare -lcuda. A folder that the trial builds search would be taken for one of the linker's own,
  # and left out of every command.
  get_property(wastecc_is_trial GLOBAL PROPERTY IN_TRY_COMPILE)
  if(NOT wastecc_is_trial)
    link_directories("${WASTECC_ROOT}/lib64")
  endif()

  # NCCL, cuDNN and the like also lie among other libraries, as in /usr/lib. A search that finds one
  # goes on without that folder. A path that the user gave stays.
  function(find_library wastecc_result)
    set(wastecc_given "${${wastecc_result}}")
    # An empty or a list-like DOC would not survive being passed on as it is.
    cmake_parse_arguments(PARSE_ARGV 1 wastecc "" DOC "")
    if(wastecc_DOC)
      string(REPLACE ";" "," wastecc_DOC "${wastecc_DOC}")
      list(APPEND wastecc_UNPARSED_ARGUMENTS DOC "${wastecc_DOC}")
    endif()
    while(1)
      _find_library(${wastecc_result} ${wastecc_UNPARSED_ARGUMENTS})
      set(wastecc_found "${${wastecc_result}}")
      get_filename_component(wastecc_name "${wastecc_found}" NAME)
      get_filename_component(wastecc_folder "${wastecc_found}" DIRECTORY)
      list(FIND CMAKE_IGNORE_PATH "${wastecc_folder}" wastecc_tried)
      if(wastecc_given OR NOT wastecc_name MATCHES "^lib@WASTE_NVIDIA_LIBRARIES@[.]" OR
         EXISTS "${wastecc_folder}/libwastecc_runtime.so" OR
         EXISTS "${wastecc_folder}/../libwastecc_runtime.so")
        break()
      endif()
      unset(${wastecc_result})
      unset(${wastecc_result} CACHE)
      if(wastecc_tried GREATER -1)
        set(wastecc_found ${wastecc_result}-NOTFOUND)
        break()
      endif()
      list(APPEND CMAKE_IGNORE_PATH "${wastecc_folder}")
    endwhile()
    if(NOT "${wastecc_found}" STREQUAL "$CACHE{${wastecc_result}}")
      set(${wastecc_result} "${wastecc_found}" PARENT_SCOPE)
    elseif(NOT wastecc_given)
      unset(${wastecc_result} PARENT_SCOPE)
    endif()
  endfunction()
endif()

# What our toolkit lacks, CMake's own modules go on to seek where these lead.
foreach(wastecc_variable CUDA_PATH CUDA_BIN_PATH CUDA_INC_PATH CUDA_LIB_PATH CUDA_NVCC_EXECUTABLE
                         CUDA_TOOLKIT_ROOT CUDAToolkit_ROOT NVTOOLSEXT_PATH)
  unset(ENV{${wastecc_variable}})
endforeach()

# find_package(OpenMP) would otherwise bring a second OpenMP runtime into the program.
set(OpenMP_gomp_LIBRARY "${WASTECC_ROOT}/lib64/libgomp.so" CACHE FILEPATH "The OpenMP runtime")

# FindCUDA refuses CUDA_BUILD_EMULATION for any toolkit newer than 3.0. Hide the option from the
# moment that it learns the version until the moment that it has passed that test.
function(wastecc_hide_emulation variable access)
  if(access STREQUAL "MODIFIED_ACCESS" AND CUDA_BUILD_EMULATION)
    set(CUDA_BUILD_EMULATION OFF PARENT_SCOPE)
    set(WASTECC_EMULATION_HIDDEN ON PARENT_SCOPE)
  endif()
endfunction()

function(wastecc_restore_emulation variable access)
  if(access STREQUAL "MODIFIED_ACCESS" AND WASTECC_EMULATION_HIDDEN)
    set(CUDA_BUILD_EMULATION ON PARENT_SCOPE)
    set(WASTECC_EMULATION_HIDDEN OFF PARENT_SCOPE)
    set(CUDA_cublasemu_LIBRARY "${CUDA_cublas_LIBRARY}" PARENT_SCOPE)
    set(CUDA_cufftemu_LIBRARY "${CUDA_cufft_LIBRARY}" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(CUDA_VERSION_STRING wastecc_hide_emulation)
variable_watch(CUDA_CUBLAS_LIBRARIES wastecc_restore_emulation)

# One CUDA:: target that does not exist would keep a whole project from generating. Those that we lack
# are defined after the project's last line, so that if(TARGET) has told it the truth, and only what
# links one of them fails, with its name.
function(wastecc_define_missing_libraries)
  foreach(library cuFile cufftw cupti nvfatbin nvgraph nvjpeg nvptxcompiler nppc nppial nppicc nppicom
                  nppidei nppif nppig nppim npps nppist nppisu nppitc)
    foreach(target CUDA::${library} CUDA::${library}_static)
      if(NOT TARGET ${target})
        add_library(${target} INTERFACE IMPORTED GLOBAL)
        set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES wastecc-does-not-provide-${library})
      endif()
    endforeach()
  endforeach()
endfunction()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL wastecc_define_missing_libraries)
endif()
