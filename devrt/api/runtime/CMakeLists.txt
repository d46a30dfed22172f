target_sources(wasteRuntimeCore PRIVATE
  Devices.cpp
  Entry.cpp
  Launches.cpp
  Management.cpp
  NvccRegistration.cpp
  OtherRuntime.cpp
  TextureReferences.cpp)
