target_sources(wasteRuntimeCore PRIVATE
  ../api/ArrayCopies.cpp
  ../api/Arrays.cpp
  ../api/TextureObjects.cpp
  ../api/TextureReferences.cpp
  Array.cpp
  Fetch.cpp
  Format.cpp
  Objects.cpp)
