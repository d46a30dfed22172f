target_sources(wasteRuntimeCore PRIVATE
  Context.cpp
  Current.cpp
  Device.cpp
  Occupancy.cpp
  Properties.cpp)
