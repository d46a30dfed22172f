add_library(wasteOptions STATIC Options.cpp OptionTable.cpp)
