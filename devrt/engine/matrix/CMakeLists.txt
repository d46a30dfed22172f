target_sources(wasteRuntime PRIVATE
  BlockedSums.cpp
  ExactSums.cpp
  Multiplier.cpp
  QuadPairs.cpp
  Sparse.cpp)
