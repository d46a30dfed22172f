target_sources(wasteRuntimeCore PRIVATE
  Content.cpp
  Dot.cpp
  Executable.cpp
  Graph.cpp
  GraphMemory.cpp
  Plan.cpp
  Recorder.cpp
  Schedule.cpp
  Storage.cpp
  UserObject.cpp)
