# The dynamic loader gives this a C library of its own, and would load a C++ library as well.
add_library(wasteHook MODULE ${PROJECT_SOURCE_DIR}/devrt/core/binary/ElfFile.cpp
  hook/Compilers.cpp hook/Exports.cpp hook/Files.cpp hook/Hook.cpp hook/JitLink.cpp hook/Redirect.cpp
  hook/Search.cpp)
target_compile_definitions(wasteHook PRIVATE
  WASTE_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
set_target_properties(wasteHook PROPERTIES OUTPUT_NAME wastecc_hook BUILD_WITH_INSTALL_RPATH ON)
target_compile_options(wasteHook PRIVATE -fno-exceptions)
target_link_libraries(wasteHook PRIVATE wasteCpu)
target_link_options(wasteHook PRIVATE LINKER:--as-needed)
set(libraries wasteHook)

# Makes libNAME.so.VERSION for each version, with NVIDIA's soname and symbol version. It holds only
# what differed in that release: the loader finds the rest in the target OURS, which it depends on.
function(waste_add_sonames name ours source)
  foreach(version IN LISTS ARGN)
    set(library waste_${name}_${version})
    add_library(${library} SHARED ${source})
    set_target_properties(${library} PROPERTIES
      OUTPUT_NAME ${name} SUFFIX .so.${version} BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(${library} PRIVATE LINKER:--default-symver LINKER:--no-as-needed)
    # By name, since ours may have no soname and would be recorded by the path that CMake gives.
    target_link_directories(${library} PRIVATE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    target_link_libraries(${library} PRIVATE -l$<TARGET_FILE_BASE_NAME:${ours}>)
    add_dependencies(${library} ${ours})
    list(APPEND libraries ${library})
    set_property(GLOBAL APPEND PROPERTY WASTE_SONAMES lib${name}.so.${version})
  endforeach()
  set(libraries ${libraries} PARENT_SCOPE)
endfunction()

waste_add_sonames(cudart wasteRuntime Releases.cpp 11.0 12 13)
target_compile_definitions(waste_cudart_11.0 PRIVATE WASTE_CUDA_MAJOR=11)
target_compile_definitions(waste_cudart_12 PRIVATE WASTE_CUDA_MAJOR=12)
target_compile_definitions(waste_cudart_13 PRIVATE WASTE_CUDA_MAJOR=13)

file(CONFIGURE OUTPUT Empty.c CONTENT "")
waste_add_sonames(cublas waste_cublas Empty.c 11 12 13)
waste_add_sonames(cublasLt waste_cublasLt Empty.c 11 12 13)
waste_add_sonames(cudnn waste_cudnn Empty.c 9)
waste_add_sonames(cufft waste_cufft Empty.c 10 11 12)
waste_add_sonames(curand waste_curand Empty.c 10)
waste_add_sonames(cusolver waste_cusolver Empty.c 11 12)
waste_add_sonames(cusparse waste_cusparse Empty.c 11 12)
waste_add_sonames(nccl waste_nccl Empty.c 2)
waste_add_sonames(nvidia-ml wasteRuntime Empty.c 1)
waste_add_sonames(nvrtc wasteRuntime Empty.c 11.2 12 13)

add_custom_target(wastePrecompiledLibraries)
add_dependencies(wastePrecompiledLibraries ${libraries})
install(TARGETS ${libraries} LIBRARY DESTINATION lib64)
