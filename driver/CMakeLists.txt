add_compile_definitions(WASTE_VERSION="${PROJECT_VERSION}")

add_custom_command(
  OUTPUT Options.inc
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR} -o Options.inc
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td
  DEPENDS Options.td
  VERBATIM)
add_library(wasteHelp STATIC Help.cpp)
add_library(wasteCompilerOptions STATIC OptionTable.cpp Options.inc)
target_include_directories(wasteCompilerOptions PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(wasteCompilerOptions PUBLIC wasteHelp waste::llvm)

add_executable(wastecc
  Architectures.cpp
  CommandLine.cpp
  Dependencies.cpp
  HostCompiler.cpp
  Inputs.cpp
  Linking.cpp
  Plan.cpp
  Processes.cpp
  Request.cpp
  Runner.cpp
  Toolkit.cpp
  WasteccMain.cpp
  Words.cpp
  Workspace.cpp)
set_property(SOURCE Toolkit.cpp
  PROPERTY COMPILE_DEFINITIONS WASTE_NVIDIA_LIBRARIES="${WASTE_NVIDIA_LIBRARIES}")
target_link_libraries(wastecc PRIVATE wasteCompilerOptions wasteOptions wasteRewriter Boost::filesystem)

add_executable(waste Packages.cpp WasteMain.cpp)
target_link_libraries(waste PRIVATE wasteOptions)

set(binary ${PROJECT_SOURCE_DIR}/devrt/core/binary)
add_library(wasteDeviceCode STATIC DeviceCode.cpp ${binary}/ElfFile.cpp ${binary}/FatBinary.cpp)
target_link_libraries(wasteDeviceCode PRIVATE wasteOptions)
target_link_libraries(wasteDeviceCode PRIVATE ${WASTE_LZ4} ${WASTE_ZSTD})

add_subdirectory(doctor)
add_subdirectory(standins)

add_executable(waste-manual ManualMain.cpp Packages.cpp)
target_link_libraries(waste-manual PRIVATE wasteCompilerOptions wasteOptions)
set_target_properties(waste-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(page wastecc.1 waste.1)
  set(source ${PROJECT_SOURCE_DIR}/docs/man/${page})
  add_custom_command(
    OUTPUT ${page}
    COMMAND waste-manual ${source} > ${page}
    DEPENDS waste-manual ${source}
    VERBATIM)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page} DESTINATION share/man/man1)
endforeach()
add_custom_target(man-pages DEPENDS wastecc.1 waste.1)
