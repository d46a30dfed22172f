# Fills the toolkit's include folder with our headers and with CCCL. In the build folder these are
# links; an installation has copies.

include(cmake/Cccl.cmake)

set(include ${PROJECT_BINARY_DIR}/include)
file(REMOVE_RECURSE ${include})
file(MAKE_DIRECTORY ${include})

function(waste_add_headers source folder)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${include}/${folder}/${name} SYMBOLIC)
  file(REAL_PATH ${source} real)
  cmake_path(SET place NORMALIZE include/${folder}/)
  if(IS_DIRECTORY ${real})
    install(DIRECTORY ${real}/ DESTINATION ${place}${name}
      REGEX "/std/detail/__(access_property|annotated_ptr)$" EXCLUDE)
  else()
    install(FILES ${real} DESTINATION ${place} RENAME ${name})
  endif()
endfunction()

file(GLOB own_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/headers/*)
foreach(header IN LISTS own_headers)
  waste_add_headers(${header} .)
endforeach()

set(cccl_version 0)
set(libcudacxx_headers "")
if(WASTE_CCCL)
  if(NOT EXISTS ${WASTE_CCCL}/thrust/version.h)
    message(FATAL_ERROR "WASTE_CCCL is '${WASTE_CCCL}', which has no thrust/version.h")
  endif()
  file(STRINGS ${WASTE_CCCL}/thrust/version.h line REGEX "^#define THRUST_VERSION [0-9]+")
  string(REGEX MATCH "[0-9]+" cccl_version "${line}")
  foreach(library thrust cub nv)
    if(EXISTS ${WASTE_CCCL}/${library})
      waste_add_headers(${WASTE_CCCL}/${library} .)
    endif()
  endforeach()
  file(GLOB libcudacxx_headers ${WASTE_CCCL}/cuda/*)
endif()

# Before CCCL 3.1, two headers and their parts are licensed for NVIDIA's GPUs only. Ours take their
# place, and also stand ahead of any copy in /usr/include.
file(MAKE_DIRECTORY ${include}/cuda)
if(cccl_version LESS 300100)
  foreach(name pipeline annotated_ptr)
    list(FILTER libcudacxx_headers EXCLUDE REGEX "/${name}$")
    waste_add_headers(${PROJECT_SOURCE_DIR}/headers/waste/libcudacxx/${name} cuda)
  endforeach()
endif()
foreach(header IN LISTS libcudacxx_headers)
  waste_add_headers(${header} cuda)
endforeach()

# CUDA 13 keeps these libraries in include/cccl, and earlier versions in include itself.
foreach(library thrust cub cuda nv)
  if(EXISTS ${include}/${library})
    waste_toolkit_link(include/cccl/${library} ../${library})
  endif()
endforeach()

# CCCL's CMake packages find its headers from their own place, so they are copied.
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/lib64/cmake)
if(WASTE_CCCL)
  foreach(package cccl cub libcudacxx thrust)
    find_path(source ${package}-config.cmake NO_CACHE NO_DEFAULT_PATH
      HINTS ${WASTE_CCCL}/.. ${WASTE_CCCL}/../.. PATH_SUFFIXES lib/cmake/${package} lib64/cmake/${package})
    if(source)
      file(COPY ${source}/ DESTINATION ${PROJECT_BINARY_DIR}/lib64/cmake/${package})
      install(DIRECTORY ${source}/ DESTINATION lib64/cmake/${package})
    endif()
    unset(source)
  endforeach()
endif()
