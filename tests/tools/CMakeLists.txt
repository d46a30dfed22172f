add_executable(waste-opt WasteOpt.cpp)
target_link_libraries(waste-opt PRIVATE wasteLower)

add_executable(fuzz-tokens FuzzTokens.cpp)
target_link_libraries(fuzz-tokens PRIVATE wasteRewriter)
