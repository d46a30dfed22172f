target_sources(wasteRuntimeCore PRIVATE
  Array.cpp
  Format.cpp
  Objects.cpp
  References.cpp)
