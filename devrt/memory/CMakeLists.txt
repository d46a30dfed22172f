target_sources(wasteRuntimeCore PRIVATE
  AddressArena.cpp
  Backing.cpp
  Capacity.cpp
  Copy.cpp
  DebugViews.cpp
  Describe.cpp
  DeviceHeap.cpp
  Extents.cpp
  HostRanges.cpp
  Hints.cpp
  HostBuffers.cpp
  Interprocess.cpp
  Leaks.cpp
  Memory.cpp
  Padding.cpp
  SharedPages.cpp
  WrittenBytes.cpp)

# The launcher preloads this, to learn the sizes of host buffers.
add_library(wasteHostHeap MODULE HostHeap.cpp)
set_target_properties(wasteHostHeap PROPERTIES OUTPUT_NAME wastecc_hostheap)
target_link_libraries(wasteHostHeap PRIVATE ${CMAKE_DL_LIBS})
