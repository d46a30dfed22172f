add_executable(wastecc-ptxas PtxasMain.cpp)

add_library(wasteStandIn STATIC Tool.cpp)
target_link_libraries(wasteStandIn PUBLIC wasteHelp)

add_executable(compute-sanitizer RelayedFindings.cpp SanitizerLog.cpp SanitizerMain.cpp
  ${PROJECT_SOURCE_DIR}/devrt/base/report/TextPrinter.cpp)
target_link_libraries(compute-sanitizer PRIVATE wasteStandIn wastePlatform nlohmann_json::nlohmann_json)

add_executable(nvidia-smi SmiDevices.cpp SmiMain.cpp SmiViews.cpp)
target_link_libraries(nvidia-smi PRIVATE wasteStandIn wasteOptions)

add_executable(cuobjdump ObjdumpMain.cpp)
target_link_libraries(cuobjdump PRIVATE wasteStandIn wasteDeviceCode waste::llvm)
