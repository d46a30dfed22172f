add_executable(waste-opt WasteOpt.cpp)
target_link_libraries(waste-opt PRIVATE wasteLower)
