target_sources(wasteRuntime PRIVATE
  Checks.cpp
  ClusterLog.cpp
  Completions.cpp
  Deadlock.cpp
  Divergence.cpp
  Hazards.cpp
  Knowledge.cpp
  Ordering.cpp
  OtherStreams.cpp
  PeerExits.cpp
  Promises.cpp
  RaceLog.cpp
  RaceReport.cpp
  RaceShadow.cpp
  Races.cpp)
target_sources(wasteRuntimeCore PRIVATE Contents.cpp Ledger.cpp)
