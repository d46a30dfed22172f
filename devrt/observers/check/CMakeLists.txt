target_sources(wasteRuntime PRIVATE
  Checks.cpp
  Deadlock.cpp
  Divergence.cpp
  Initialization.cpp
  Knowledge.cpp
  Meetings.cpp
  Ordering.cpp
  OtherStreams.cpp
  RaceShadow.cpp
  Races.cpp)
target_sources(wasteRuntimeCore PRIVATE Contents.cpp Ledger.cpp)
