target_sources(wasteRuntime PRIVATE
  Arguments.cpp
  BankChecker.cpp
  Checks.cpp
  Comparisons.cpp
  Files.cpp
  Images.cpp
  Log.cpp
  Threads.cpp
  Timers.cpp)
