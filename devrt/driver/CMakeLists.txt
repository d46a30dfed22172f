target_sources(wasteRuntimeCore PRIVATE
  Contexts.cpp
  Copies.cpp
  Devices.cpp
  Exports.cpp
  Graphs.cpp
  Launches.cpp
  Memory.cpp
  Modules.cpp
  Results.cpp
  RuntimeEntries.cpp
  StreamValues.cpp
  Textures.cpp
  VirtualMemory.cpp)
