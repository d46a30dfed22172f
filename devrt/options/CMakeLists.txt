add_library(wasteOptions STATIC Cards.cpp Options.cpp OptionTable.cpp Suppressions.cpp Workers.cpp)
