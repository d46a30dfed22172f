add_library(wastePlatform STATIC
  Files.cpp
  Frames.cpp
  Imports.cpp
  Interrupt.cpp
  Libraries.cpp
  LibraryCalls.cpp
  OwnSignals.cpp
  Pages.cpp
  Process.cpp
  Resources.cpp
  SharedMemory.cpp
  Signals.cpp
  Terminal.cpp
  Threads.cpp)
target_link_libraries(wastePlatform PRIVATE ${CMAKE_DL_LIBS})
