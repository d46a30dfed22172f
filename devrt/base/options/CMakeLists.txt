add_library(wasteOptions STATIC Cards.cpp Devices.cpp Options.cpp OptionTable.cpp Suppressions.cpp Workers.cpp)
