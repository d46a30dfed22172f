target_sources(wasteRuntimeCore PRIVATE
  Array.cpp
  Fetch.cpp
  Format.cpp
  Objects.cpp
  References.cpp)
