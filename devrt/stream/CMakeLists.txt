target_sources(wasteRuntimeCore PRIVATE
  Background.cpp
  Capture.cpp
  Clock.cpp
  Event.cpp
  Exit.cpp
  Footprint.cpp
  GuardedPages.cpp
  HostFunction.cpp
  HostWatch.cpp
  Order.cpp
  Polling.cpp
  Pool.cpp
  Scheduler.cpp
  SharedRecords.cpp
  Stream.cpp
  Submit.cpp
  Transfer.cpp)
