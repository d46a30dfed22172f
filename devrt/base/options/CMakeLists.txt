add_library(wasteOptions STATIC Cards.cpp Devices.cpp Options.cpp OptionTable.cpp Suppressions.cpp Targets.cpp Workers.cpp)
target_link_libraries(wasteOptions PUBLIC wastePlatform)
