target_sources(wasteRuntimeCore PRIVATE
  Background.cpp
  Capture.cpp
  Event.cpp
  Footprint.cpp
  GuardedPages.cpp
  HostFunction.cpp
  HostWatch.cpp
  Order.cpp
  Pool.cpp
  Scheduler.cpp
  Stream.cpp
  Submit.cpp
  Transfer.cpp)
