target_sources(wasteRuntime PRIVATE
  Checks.cpp
  ClusterLog.cpp
  Completions.cpp
  Deadlock.cpp
  Divergence.cpp
  Hazards.cpp
  Initialization.cpp
  Knowledge.cpp
  Ordering.cpp
  OtherStreams.cpp
  PeerExits.cpp
  RaceLog.cpp
  RaceReport.cpp
  RaceShadow.cpp
  Races.cpp)
target_sources(wasteRuntimeCore PRIVATE Contents.cpp Ledger.cpp)
