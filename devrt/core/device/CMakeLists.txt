target_sources(wasteRuntimeCore PRIVATE
  Occupancy.cpp
  Properties.cpp
  Settings.cpp)
